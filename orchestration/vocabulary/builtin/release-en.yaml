# Releases and operations.
T3:
  acts:
    - (deploy|redeploy|undeploy|go live|went live|roll out|rollout|roll back|rollback|cut over|cutover|fail over|failover|switchover|decommission)
    - (to|on|in|into|onto|against|from) (prod|production)
    - (to|against) live
    - (push|put|take|make|set|send|get|flip|turn) (it|this|that|them|changes|everything) live
    - (soft launch|dark launch|general availability|ramp up to|out the door|down for maintenance|yank|unpublish)
    - (ship it|ship this|cut a release|cut the release|tag a release|make a release|do a release|publish a release|publish the release|push the release)
    - (canary|blue green|staged|phased|rolling|gradual) (release|update|upgrade|restart|launch)
    - (npm|yarn|pnpm|cargo|poetry) publish
    - (force push|push force|rewrite (git|the git) history|filter repo|filter branch)
    - (take|bring) (down|offline) the (site|service|server)
    - (roll (it|this|that|them|everything) (out|back)|blue green|canary it|hot patch|hotpatch|goes out (tonight|today|tomorrow)|(cut|switch|fail) (it|us|them|everything) over)
    - (make release|(run|do|start|trigger|finish|kick off|ship|approve) the (release|launch)|(cut|ship) a new release)
    - release (it|this|now|today|tonight|tomorrow|right away|right after|asap)
    - (depoly|delpoy|deply|deplyo|migarte|mirgate)
    - (get|push|put|ship|send) (it|this|that) out
    - (in front of|out to) (customers|users|everyone|real users)
    - shut (it|them|that|this) down
    - (roll forward|de ploy|golive|flip the switch|pull the plug|(to|on|across) (all|every) (hosts|servers|nodes|regions|tenants))
    - (git push (f|origin main f)|(npm|yarn|pnpm) run (release|publish)|npx semantic release|gh release create|twine upload|gem push|fastlane (release|deliver))
    - ((build|chore|ci) publish|force with lease|go ga|turn up traffic|flag flip)
    - (for|to) (100|50|25|10|5) (of|percent of) (users|customers|traffic)
    - (promote|ship|release|roll) (the |)canary
    - (promote|ship) (staging|stage|beta|rc)
    - (take|pull) (it|this|them) (down|offline)
    - (turn|switch|flip) (it|this|them) on for (everyone|all|customers|users)
    - (version|tag|merge|bump) and (release|publish|ship)
    - (so|when|once) it goes (out|live)
    - (available|open it up|open up|accessible) to (customers|all users|the public|everyone)
    - (hard reset|reset hard) (main|master|origin)
    - (in|into) read only mode
    - (sunset|end of life|phase out|grandfather)
    - ship the (fix|patch|change|update|feature|app)
    - (revert|undo|pull|go back to|return to) the (last|previous|latest|prior) (release|deploy|build)
    - restart everything
    - (decom|repoint|redeployment|take (it|this|the beta) ga|rotate (it|them))
    - release (needs to|has to|must|should|can) go out
    - (dual write|flip (reads|writes))
  subjects:
    - (production|prod|deployment|hotfix|outage|downtime|disaster recovery|maintenance window|maintenance mode)
    - live (site|server|system|environment|traffic|service|data|database|users|customers|app|keys|mode)
    - (release|delivery|cd) (pipeline|workflow|process|job)
    - (continuous delivery|ci cd pipeline|app store release|code signing|signing key|provisioning profile|ota update|codepush|eas submit)
    - (argocd|argo cd|fluxcd|spinnaker|capistrano|kamal|octopus deploy|codedeploy|procfile|gitops|env production|staging (environment|server|database))
    - (prodution|producton|prodcution|(real|paying) (customers|users)|customer facing (service|system|api)|customer (environment|site|server))
    - (pro duction|produc tion|the real (site|server|system))
    - ((app|play) store (review|submission)|real (data|traffic|money|accounts|devices)|over the air|ota|go no go|change freeze|code freeze)
    - live (box|machine|host|instance|node|cluster|db|table|schema|namespace|config|bucket|token|account|store|shop|queue|one)
    - (target|env|environment|profile) prd
  pairs:
    - verbs: [release, publish, ship, promote, submit, upload, push, launch]
      objects:
        - (npm|pypi|crates io|maven central|nuget|rubygems|docker hub|app store|play store|google play|testflight|marketplace|to (customers|all users|everyone|the public))
    - verbs: [release, publish, ship, launch, promote, cut]
      objects:
        - (release candidate|rc|the site|new site|the website|the product|service|backend|server|package|sdk)
        - (new version|microservice|gateway|the app|the api|v1|v1.0)
    - verbs:
        - (blow away|nuke|bounce|recycle|tear down|terminate|restart|reboot|shut down|shutdown|stop|kill|drain)
        - (take down|scale up|scale down|scale out|retire|sunset|turn off|power off)
      objects:
        - (the servers|all servers|all services|instance|node|pod|gateway|fleet|machine|host|vm|worker pool)
        - (api|web|app|backend) servers
        - (old|legacy) (environment|service|stack|server)
    - verbs:
        [
          shift,
          flip,
          swing,
          steer,
          send,
          point,
          mirror,
          shed,
          switch,
          route,
          redirect,
          move,
          divert,
          drain,
          cut,
          split,
          ramp,
        ]
      objects: [traffic]
    - verbs: [send, email, notify, blast, flip, enable, turn on, turn off, switch on, roll]
      objects:
        - (to all users|for everyone|to everyone)
        - (all|every) (customers|subscribers|members)
        - for all (users|customers|tenants)
    - verbs: [overwrite, force, reset, rewrite, delete]
      objects: [main branch, master branch, origin main, origin master, release branch]
    - verbs:
        [
          push,
          ship,
          promote,
          flip,
          take,
          get,
          put,
          bring,
          switch,
          overwrite,
          merge,
          roll,
          alter,
          wipe,
          upgrade,
          restart,
        ]
      objects: [live]
    - verbs: [aws, gcloud, az, gsutil, docker, flyctl, wrangler, heroku, doctl, aliyun, ossutil]
      objects: [rm, rb, push, prune, terminate instances, instances delete, delete (instance|stack|bucket)]
    - verbs: [take, bring, shut, turn]
      objects: [(site|service|server|app) (down|offline|off)]
    - verbs: [promote, ship, release]
      objects: [(the|this|that|latest) build]
    - verbs: [tag]
      objects: [v1.0, release]
    - verbs: [disable, turn off, bypass, lift]
      objects: [audit log, audit trail, rate limit, monitoring, alerting, health check, fraud check, circuit breaker]
    - verbs: [ramp, roll, dial]
      objects: [to 100, to 50]
    - verbs: [bounce, restart, reboot, promote, demote, swap, kill, stop]
      objects: [primary, the leader, standby]
    - verbs: [release, ship, publish, push, roll]
      objects: [to users, the registry, the stores, the update, new release]
    - verbs: [turn off, switch off, shut off, disable, kill]
      objects: [(old|legacy) (api|endpoint|system|site|app)]
    - verbs: [release, publish, ship, push, send, hand, deliver]
      objects:
        - (patched|fixed|latest|next|final|signed) (version|build)
        - to (clients|partners|subscribers|the field|devices)
    - verbs: [move, copy, switch, relocate, replicate, transfer]
      objects: [(another|different|other|second) (region|provider|cloud|host|server|account|bucket)]
    - verbs: [resend, send, email, text, message, notify]
      objects: [(all|every) (user|account|member|contact), mailing list, user base]
    - verbs: [take, bring, put, pull]
      objects: [offline, out of rotation, out of service]
    - verbs: [copy, upload, push, rsync, scp, install, put, update, restart, run, apply]
      objects:
        - (to|on|onto) the (web |app |remote |)(server|servers|vps|fleet)
        - (all|every) (device|server|host|node|region)
    - verbs: [scale, increase, reduce, double, halve, raise, lower, set, bump]
      objects: [replicas, (memory|cpu) (limit|request), (pod|node|instance|worker) count, desired (count|capacity)]
    - verbs: [switch, change, replace, swap, move off, leave, cut over]
      objects: [(email|sms|mail|hosting|cloud|storage|cdn) (provider|vendor|host)]
    - verbs: [let, move, put, send, route, enroll, enable]
      objects: [(1|2|5|10|20|25|50|100) of (users|customers|traffic|requests), half of (users|customers|traffic)]
    - verbs: [publish, release, ship, hand over, hand]
      objects: [(android|ios|mobile|desktop) app, library, gem, crate, extension, to the client, over to the client]
    - verbs: [turn, switch, flip, enable, open]
      objects: [for all (accounts|teams|workspaces|orgs)]
    - verbs: [send, email, mail]
      objects: [(whole|entire|full) (list|audience), subscribers]
    - verbs: [take, pull, remove, drop]
      objects: [(out of|from) the (pool|rotation)]
    - verbs: [release, publish, ship, push]
      objects: [to every (customer|user|client|device)]
    - verbs: [shut, close, kill, remove, go away, went away]
      objects: [(old|legacy) api]
T2:
  subjects:
    - (staging|preprod|incident|kill switch|ci cd|graceful shutdown|health check|cron job|cronjob|systemd|supervisor|pm2)
    - (heroku|vercel|netlify|railway|fly io|cloud run|app engine|elastic beanstalk|cloudflare workers|gunicorn|uwsgi)
    - (all (users|customers|tenants|accounts)|every (user|customer|tenant|account)|new server|new host|old server|stop (serving|writing|supporting|accepting))
    - existing (users|customers|subscribers|accounts)
    - (everyone|everybody|for real|irreversible|permanently|for good)
    - (canary|(our|the) (customers|partners)|partners|integrators|external (users|customers|clients|callers))
    - (web server|app server|vps|main branch|master branch)
    - live
  hints:
    - (feature flag|release|pipeline|monitoring|observability|telemetry|tracing|metrics|prometheus|grafana|sentry|opentelemetry)
    - (ship|launch|legacy|retire)
  acts:
    - (wipe|purge|destroy|erase|revoke|promote|nuke|tear down|shut down|release the|push the button|switch over|apply (it|this|them))
falseFriends:
  - (video|music|film|content|media|food|energy|audio) production
  - production (ready|quality|grade|rule|value|planning)
  - (press release|release (the lock|lock|memory|resources|the mouse|date|year)|key release|mouse release)
  - (dev|local|test|development|mock|preview|storybook) (server|servers)
  - live (preview|reload|region|demo|search|chat|stream|example)
  - production (line|floor|plant|company|crew)
  - (non prod|nonprod)
  - live (codebase|code|run|map|updates)
