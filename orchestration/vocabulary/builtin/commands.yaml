# What commands and tools do: the kinds of action with their rules, and the commands that only read.
#
# In `commands`, the first word is the program or tool. The other words follow it in order, with only options between
# them; "..." skips any words, and "*" any characters. Options may stand anywhere. Case is ignored.
# `verbs`, `subjects` and `pairs` are for what no entry names: they match the words of a subcommand, a script's name, a
# tool's name or an API's path. A kind with no list at all is recognised from its target, in src/actions/.
actions:
  # Files
  wipe-root-or-home: { rule: deny, harm: wipes the root or the home folder }
  delete-project: { rule: ask, harm: "deletes the whole project or its git history, and every saved copy with it" }
  delete-outside: { rule: ask, harm: "deletes files outside the project, where no copy is kept" }
  delete-unknown: { rule: ask, harm: deletes a folder that is only known when the command runs }
  delete-inside:
    rule: save
    harm: deletes files that may not be committed
    # Replacing one of these counts as deleting it, and deleting one asks if no copy can be made.
    paths: [.env, .env.*, "*.(db|sqlite|sqlite3|duckdb|rdb|pem|key|p12|jks|keystore|tfstate|tfvars|dump)"]
  discard-work:
    rule: save
    tier: T2
    harm: discards uncommitted work
    commands: [(hg (revert|purge|strip|update --clean)|svn revert)]

  # Git and forges
  push-default: { rule: ship, harm: pushes to the default branch }
  merge:
    rule: ship
    tier: T2
    harm: merges into a shared branch
    commands: [(gh pr|glab mr|tea pr|tea pulls) merge, glab mr accept, az repos pr update --status=completed]
    pairs: [{ verbs: [merge, accept], objects: [pull, pr, mr, request] }]
  force-shared:
    rule: ask
    harm: overwrites or deletes history that others share
    commands: [gh repo sync --force]
    branches:
      - (main|master|trunk|dev|develop|development|next|stable|staging|prod|production|gh-pages|release|release(/|-)*)
  rewrite-history:
    rule: ask
    harm: rewrites the history, or removes what git could recover it from
    commands:
      - git (filter-branch|filter-repo|reflog (expire|delete)|prune|gc --prune=(now|all)|update-ref (-d|--delete)|lfs migrate import)
      - (git-filter-repo|bfg)

  # Shipping
  deploy:
    rule: ship
    confirm: true
    review: true
    harm: changes what is running for others
    # A push or a merge to these deploys. Add your default branch if it does.
    branches: [prod, production, gh-pages]
    remotes: [heroku*, dokku*, prod, production, live, deploy, "*git.heroku.com*", "*.scm.azurewebsites.net*"]
    subjects: [deploy, (auto|re)deploy, deploy(all|app|dev|prod|staging), promote, rollback]
    pairs: [{ verbs: [create, trigger, start], objects: [deployment] }]
    commands:
      - (kubectl|oc) (apply|create|replace|patch|edit|scale|autoscale|set|expose|label|annotate|run|rollout (restart|undo|pause|resume))
      - (helm (install|upgrade|rollback)|helmfile (apply|sync)|skaffold run|istioctl install)
      - (terraform|tofu|terragrunt|terragrunt (run|run-all)) apply
      - (pulumi (up|update)|ansible-playbook|argocd app sync|flux (bootstrap|reconcile|resume)|nomad (run|job run))
      - docker (stack deploy|service (create|update|scale|rollback))
      - (vercel (--prod|--target=production|alias set)|railway up|heroku container:release|wrangler publish|deployment.(sh|ps1)|gh-pages|surge|eas update|amplify push|azd up|az * up)
      - (gcloud (run|functions)|supabase functions) deploy
      - gh workflow run (*deploy*|*release*|*publish*|*prod*)
  release:
    rule: ship
    confirm: true
    harm: publishes a version, which cannot be taken back
    subjects: [release, publish]
    commands:
      - (npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|pdm|flit|hatch|vsce|deno|jsr|yarn npm|(dart|flutter) pub) publish
      - (npm dist-tag add|twine upload|(gem|nuget|dotnet nuget|pod trunk|helm|buf|oras|crane) push|mix hex.publish|cargo release)
      - (docker|podman|nerdctl|buildah) (push|image push|manifest push|compose push|(build|buildx) --push)
      - (mvn|mvnw) ... (deploy|release:perform)
      - (gradle|gradlew) ... (publish|*:publish|publishplugins|publish*(repository|central|sonatype))
      - (docker-compose push|gh release (create|upload)|np|eas submit|fastlane ... (deliver|supply|pilot|beta))

  # Stored data
  destroy-data:
    rule: ask
    review: true
    harm: destroys stored data that git cannot bring back
    verbs: [(reset|clear|wipe|drop|flush)db]
    pairs:
      - verbs:
          - (delete|destroy|drop|remove|rm|reset|clear|empty|wipe|purge|prune|truncate|flush|fresh|recreate|restore|nuke|undo|del|clean|cleanup)
        objects:
          - (db|database|data|table|schema|collection|index|keyspace|volume|bucket|backup|snapshot|queue|topic|stream|pg|postgres|mysql|mongo|redis|migrate|seed|indices|kv|trash|sheet|gsheet|spreadsheet|worksheet)
      - { verbs: [fresh, refresh, reset, rollback, revert, redo, down], objects: [migration] }
    commands:
      - (drop (table|database|schema|index|view|user|role|type|keyspace|policy|materialized|owned|function|trigger|sequence|extension|measurement)|truncate table|delete (from|... from)|detach delete|alter table ... drop|create or replace table|insert overwrite)
      - "*.(drop|dropdatabase|dropcollection|dropindex|dropindexes|deleteindex|deletemany|deleteone|delete_many|drop_database|drop_collection|drop_all|delete_all|destroy_all|truncate|flushall|flushdb|delete_bucket|delete_table|delete_object*|delete_db_*|terminate_instances)"
      - (*.objects.*delete|*.query*.delete|db.*.remove)
      - (dropdb|dropuser|pg_restore|pg_dropcluster|pg_resetwal|mongorestore|mysqladmin ... drop|mongoimport --drop)
      - ((redis-cli|valkey-cli) ... (flushall|flushdb|del|unlink)|flushall|flushdb|redis-cli ... eval *del*|.restore|wp site empty)
      - (prisma (migrate reset|db push|--shadow-database-url=$database_url)|drizzle-kit push|supabase (db reset|reset branch)|typeorm schema:sync|artisan migrate:refresh|(rails|rake) db:(schema:load|structure:load|setup|seed:replant|rollback|migrate:(down|redo)))
      - ((alembic|flask db) downgrade|(manage.py|django-admin) (flush|migrate * zero)|flyway (clean|undo)|liquibase (rollback*|drop*)|mix ecto.(rollback|drop|reset)|dotnet ef database drop)
      - ((goose|dbmate|migrate) ... (down|reset|drop)|(diesel migration|sqlx migrate) (revert|redo)|knex migrate:(down|rollback)|(sequelize|sequelize-cli) db:migrate:undo*|typeorm migration:revert|console doctrine:fixtures:load)
      - ((mvn|mvnw) ... flyway:clean|(gradle|gradlew) ... flywayclean)
      - ((docker|podman) compose|docker-compose|podman-compose) down (-v|--volumes)
      - (docker|podman|nerdctl) (volume (rm|remove|prune)|system (prune --volumes|reset)|machine (rm|reset)|(rm|container rm|compose rm) (-v|--volumes))
      - (aws s3 (rm|rb|mv)|gsutil (rm|rb)|rclone (sync|move|rmdirs|cleanup)|mc (rm|rb|mirror --remove)|s3cmd (del|rm|rb)|bq rm|(hdfs dfs|hadoop fs) -rm|etcdctl del|restic (forget|prune)|borg prune|(dvc|mlflow) gc|tmutil delete*|convex import --replace|dbt --full-refresh|supabase stop --no-backup)
      - (kafka-consumer-groups|kafka-consumer-groups.sh) --execute
      - (celery ... purge|rabbitmqctl (reset|force_reset))
  migrate:
    rule: ask
    review: true
    harm: changes a database's schema, which may lose data
    subjects: [migrate, migrate(db|all|up), runmigration, runmigrations]
    pairs:
      - { verbs: [run, apply, up], objects: [migration] }
      - { verbs: [apply, push], objects: [db, schema] }
    commands:
      - ((alembic|flask db) (upgrade|stamp)|(manage.py|django-admin) migrate|prisma db execute|supabase (migration repair|merge branch)|console doctrine:schema:update --force|flyway repair|liquibase update|dotnet ef database update|(goose|dbmate) ... up|mix ecto.migrate|update-database)
      - ((mvn|mvnw) ... (flyway:migrate|liquibase:update)|(gradle|gradlew) ... flywaymigrate)
  change-data:
    rule: ask
    review: true
    harm: changes stored data or its schema in place
    pairs:
      - { verbs: [update, overwrite], objects: [record, row, many] }
      # The word is also taken from settings, such as RAILS_ENV=production or --stage prod.
      - verbs: [seed, import, load, sync, apply, push, update, backfill, cleanup, fix, write, set, restore, clear]
        objects: [production]
    commands:
      - (alter (table|database|schema|index|view|user|role|type|keyspace|policy|system)|update (* set|* * set|* as * set|* ... join ... set)|merge into|replace into)
      - (create (table|index|unique index|user|role|policy)|rename table|(grant|revoke) ... on|source *.(sql*|dump|bak))
      - "*.(updatemany|update_many|update_all)"
      - ((redis-cli|valkey-cli) ... (shutdown|config set)|(kafka-topics|kafka-topics.sh) --alter|aws s3 (sync * s3://*|cp * s3://*|mb)|gsutil rsync)
      - (select pg_terminate_backend|wp search-replace|(manage.py|django-admin) loaddata)

  # Remote systems
  change-access:
    rule: ask
    review: true
    harm: changes secrets, settings or who has access
    verbs: [revoke, unprotect, deprovision]
    pairs:
      - verbs: [set, unset, put, add, update, rotate, regenerate, reset, remove, rm, disable, import, push]
        objects: [secret, credential, password, iam, permission, protection, collaborator, mfa, environment]
      - verbs: [rotate, regenerate, renew, roll]
        objects: [key, token, cert, certificate]
    commands:
      - (heroku config:(set|unset)|vercel env (add|rm|remove|update)|netlify env:(set|unset|import)|railway (variables --set|(variable|variables) set|set variables)|gh variable set)
      - vault (write|kv (put|patch)|operator|secrets disable|policy write)
      - (gcloud|az|doctl|aliyun) ... (*-iam-policy-binding|set-iam-policy)
      - gh repo (edit --visibility|archive|rename|transfer)
  destroy-remote:
    rule: ask
    review: true
    harm: removes something that lives outside this project and may not come back
    verbs:
      - (delete|destroy|drop|purge|wipe|terminate|truncate|erase|nuke|teardown|obliterate|expunge|decommission|deregister|unregister|undeploy|undefine|deletefile|unpublish|yank)
    pairs:
      - verbs: [remove, rm, del, prune, uninstall, reset, down]
        objects: &remote
          - (prod|production|staging|cluster|namespace|instance|vm|droplet|machine|stack|service|deployment|project|repo|repository|domain|dns|zone|user|member|account|customer|resource)
          - (aws|gcloud|az|azd|doctl|aliyun|hcloud|linode|oci|scw|openstack|heroku|fly|flyctl|vercel|netlify|railway|firebase|wrangler|kamal|serverless|sls|sst|amplify|pulumi|helm|nomad|consul|flux|istioctl|kubeadm|talosctl|neon|neonctl|pscale|cdk|cdktf|sam|eksctl|azcopy|ossutil|nats|velero)
      - { verbs: [rebuild, reimage, reinstall], objects: [vm, instance, droplet, hcloud, linode, openstack] }
    commands:
      - (aws * delete-*|(gcloud|az|doctl|aliyun) ... delete)
      - (helm (uninstall|delete|del|un)|terragrunt run ... destroy|docker (stack|service|secret|node) (rm|remove|down))
      - ((kubectl|oc) delete|(terraform|tofu|terragrunt) (apply -destroy|state (rm|mv|push)|taint|force-unlock|import))
      - npm (unpublish|deprecate|dist-tag rm|owner rm)
      - ((cargo|gem) yank|dotnet nuget delete)
      - "* (--delete|--delete-*|--destroy|--drop|--purge|--wipe|--truncate|--force-reset|--accept-data-loss)"
  change-remote:
    rule: ask
    review: true
    harm: changes or stops a system that others may depend on
    pairs:
      - verbs:
          - (stop|restart|reboot|shutdown|poweroff|deallocate|suspend|pause|disable|scale|resize|drain|failover|detach|deactivate)
        objects: *remote
    commands:
      - (kubectl|oc) (drain|cordon|uncordon|taint)
      - aws * (create|rotate|update|put|modify|run|attach|detach|authorize|change|restore|schedule|release|disassociate|batch-write)-*
      - (gcloud|az|doctl|aliyun) ... (create|update|patch|set)
      - (pulumi import|kubeadm (init|join|upgrade)|eksctl (create|upgrade)|talosctl (apply*|upgrade*)|heroku maintenance:on|docker swarm leave)
  move-money:
    rule: ask
    review: true
    harm: moves money or changes what a customer pays
    subjects: [refund, payout, buy, purchase]
    pairs:
      - verbs: [create, post, capture, confirm, cancel, void, pay, send, finalize, update]
        objects: [refund, payout, charge, payment, transfer, subscription, invoice, dispute]
      - { verbs: [place, submit, cancel, transfer, send], objects: [order, trade, fund, money] }
    commands: [stripe ... (create|update|cancel|post) --live, cast send, solana transfer, forge --broadcast]
  send-message:
    rule: ask
    harm: sends a message that cannot be called back
    pairs:
      - verbs: [send, broadcast, forward]
        objects: [mail, email, gmail, sms, campaign, newsletter, message, notification]
      - { verbs: [post, create], objects: [tweet, sms, twilio, mailgun, resend, postmarkapp] }
    commands: [(sendmail|mail -s|mailx -s|mutt -s|msmtp|swaks|git send-email)]

  # This machine
  change-machine:
    rule: ask
    harm: changes this machine's disks, accounts, services or settings
    # Replacing or moving these, or changing who may use them, counts too.
    paths:
      - /dev/(sd|hd|vd|xvd|nvme|mmcblk|disk|rdisk|md|dm-|mapper)*
      - /(etc|boot|bin|sbin|lib|usr/bin|usr/lib|var/lib|system)
      - ~/.(bashrc|bash_profile|zshrc|zprofile|profile|gitconfig|npmrc|netrc|ssh|aws|kube|gnupg)
    commands:
      - (systemctl (stop|restart|disable|mask|kill|reboot|poweroff|halt|isolate)|service * (stop|restart)|launchctl (unload|bootout|remove)|nginx -s|shutdown|reboot|poweroff|halt|init (0|6)|killall5)
      - (mkfs|mkfs.*|mke2fs|mkswap|wipefs|blkdiscard|fdisk|sfdisk|sgdisk|parted|lvremove|lvreduce|vgremove|pvremove|cryptsetup (luksformat|lukserase|erase)|mdadm (--zero-superblock|--stop|--create)|diskutil (erase*|partitiondisk|zerodisk|secureerase|apfs delete*)|nvme format)
      - (format *:|format-volume|clear-disk|initialize-disk|remove-partition|diskpart|bcdedit /(set|delete)|stop-computer|restart-computer|stop-service|clear-recyclebin|wsl --unregister)
      - (iptables (-a|-d|-f|-i|-p|--flush)|nft flush|ufw (allow|deny|disable|enable|delete|reset)|setenforce 0|useradd|userdel|deluser|groupdel|usermod|passwd|chpasswd|visudo|crontab (-r|*)|kill -9 -1|(apt|apt-get) purge|gpg --delete-secret-key*)
  change-guard:
    rule: ask
    harm: changes Tiergate's policy or takes its guard away
    commands:
      - tiergate (install|uninstall|init|baseline|scan --write)
      - (npm|pnpm|yarn|bun) (uninstall|remove|rm) ... tiergate
  listed-heavy: { rule: ask, review: true, harm: is a command that your team lists as T3 }
  unreadable: { rule: ask, harm: "is too deep or too long to read, so it could do anything" }

  # What looks like one of the above and is not. A dry run or --help needs no entry.
  harmless:
    rule: pass
    harm: does no lasting harm
    # Before any other word, these make it harmless: "test-delete", "generate:migration".
    verbs:
      [test, tests, spec, e2e, mock, fake, find, read, fetch, query, count, grep, watch, format, fmt, bench, add, g]
    # These do so too, and also after a subject: "migrate:status", "release notes".
    subjects:
      - (list|ls|get|show|view|describe|search|status|info|help|check|lint|validate|verify|plan|preview|diff|dry|dryrun|history|pending|generate|make|new|note|notes|changelog|download|explain|inspect|logs|template|retrieve|dump)
    # Whatever is done to these is easily undone.
    objects:
      - (cache|tmp|temp|comment|label|reaction|draft|review|assignee|reviewer|todo|breakpoint|tab|browser|drag|worktree|memory|css|cell|layer|shape|element|canvas|figma|blender)
    pairs:
      - { verbs: [build, prepare], objects: [release] }
      - { verbs: [create, add], objects: [migrate, migration, link] }
      - { verbs: [publish], objects: [local, vendor, stub, config] }
    # The words of these programs say nothing. They work on local files, or all that they do is listed above.
    programs:
      - (echo|printf|cat|tee|sed|awk|gawk|tr|cut|jq|yq|rm|rmdir|mv|cp|ln|mkdir|touch|chmod|chown|truncate|shred|tar|zip|unzip|gzip|find|rsync|scp|ssh|curl|wget|http|https|xh|kill|pkill|killall|open|code|vim|nano|tmux|export|unset|alias|trap|read|set|local|case|patch|ffmpeg|convert|magick|ack|sd|ast-grep|sg|tldr|help)
      - (git|npm|pnpm|yarn|bun|deno|node|tsx|ts-node|python*|py|pip*|uv|poetry|conda|ruby|gem|bundle|perl|php|composer|go|cargo|rustup|rustc|dotnet|mvn|mvnw|gradle|gradlew|mix|swift|xcodebuild|xcrun|flutter|dart|zig|cmake|ninja|meson|bazel|gcc|clang|sh|bash|zsh|pwsh|source|.)
      - (apt|apt-get|dnf|yum|brew|pacman|apk|nvm|pyenv|asdf|mise|pytest|jest|vitest|mocha|playwright|cypress|rspec|phpunit|tox|tsc|eslint|prettier|biome|ruff|black|mypy|shellcheck|hadolint|actionlint|vite|webpack|esbuild|terser|next|ng|sv|astro|storybook|golangci-lint|lsb_release|direnv|kind|minikube|k3d|tiergate)
      - (docker|podman|nerdctl|docker-compose|podman-compose|kubectl|oc|helm|act|redis-cli|valkey-cli)
      - (remove-item|remove-variable|remove-module|remove-job|clear-host|clear-content|write-host|write-output)
    # Build output and caches. A bare name counts inside the project, but not among source files.
    paths:
      - (dist|build|out|target|obj|coverage|htmlcov|tmp|venv|Pods|DerivedData|_build|_site|storybook-static|test-results|playwright-report|cdk.out)
      - .(tmp|cache|venv|tox|nox|next|nuxt|output|turbo|vite|astro|svelte-kit|parcel-cache|docusaurus|angular|expo|gradle|dart_tool|terraform|nyc_output|coverage|eslintcache|build)
      - "*.(log|out|tmp|o|class|tsbuildinfo|egg-info)"
      - "**/(node_modules|__pycache__|.pytest_cache|.mypy_cache|.ruff_cache|*.pyc|*.pyo|.DS_Store)"
      - ~/(.cache|.npm|.pnpm-store|.yarn/cache|.bun/install/cache|.gradle/caches|.m2/repository|.cargo/registry|go/pkg/mod|Library/Caches|Library/Developer/Xcode/DerivedData)
      - /var/(cache|lib/apt/lists)
    commands:
      - (kubectl|oc|helm) (--context|--kube-context)=(kind-*|k3d-*|minikube|docker-desktop|rancher-desktop|orbstack)
      - (aws --endpoint-url=http://(localhost|127.0.0.1)*|awslocal|wrangler --local|ansible-playbook (--check|--syntax-check|--list-*)|gsutil rsync -n)
      - (manage.py|django-admin) migrate (--plan|--check|--list)
      - (prisma migrate dev --create-only|artisan migrate* --pretend|alembic (upgrade|downgrade) --sql|liquibase *sql|pg_restore (-l|--list)|console doctrine:* --dump-sql)
      - ((fdisk|sfdisk|parted) (-l|--list)|parted ... print|sgdisk -p|wipefs (-n|--no-act)|passwd --status|visudo -c|shutdown -c|systemctl --user)
      - vercel (build|pull|ls|list|logs|inspect|env (pull|ls))
      - (rails (destroy|d)|crontab -l|aws (eks update-kubeconfig|* get-*|... help)|gcloud (components|auth|help)|az (extension|bicep))
      - (gh (pr (create|edit|close|comment|review|checkout)|issue (create|edit|close|comment))|gcloud config|az (config|account set)|flask db migrate|goreleaser --snapshot|netlify dev)
      - nx migrate (latest|next|*@*|--run-migrations)

T2:
  commands:
    - (insert into|docker system prune)

# These change something, so they are exceptions to the read-only list below.
T1:
  commands:
    - (sort --compress-program|rg --pre|fd (-x|--exec|--exec-batch)|date (-s|--set)|find -delete|git grep --open-files-in-pager)
    - git (branch|tag) (*|-d|-m|--unset-upstream|--set-upstream-to)
    - git remote (add|remove|rm|rename|set-*|prune|update)

readOnlyCommands:
  - (ls|ll|dir|tree|pwd|cd|pushd|popd|cat|bat|head|tail|less|more|wc|nl|tac|stat|file|du|df|realpath|readlink|basename|dirname|which|whereis|type|command)
  - (grep|egrep|fgrep|rg|ag|find|fd|diff|cmp|comm|sort|uniq|cut|tr|column|paste|jq|yq|od|hexdump|strings|md5sum|sha1sum|sha256sum|shasum|sed)
  - (echo|printf|true|false|test|[|seq|sleep|date|whoami|id|uname|uptime|free|ps|pgrep|lsof|netstat|printenv|man|dig|nslookup|get-content|get-childitem|select-string)
  - git (status|log|diff|show|blame|grep|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|show-ref|for-each-ref|--version)
  - git (branch|tag|remote|stash (list|show)|worktree list|config (--get|--list))
  - gh (pr|issue|run|release|repo|workflow) (list|view|diff|checks|status)
  - (kubectl|oc) (get|describe|logs|top|explain|diff|version|api-resources|cluster-info|events|rollout (status|history)|auth can-i|config (view|current-context|get-contexts))
  - helm (list|ls|status|get|history|show|search|lint|version)
  - (terraform|tofu) (plan|show|validate|output|version|state (list|show))
  - docker (ps|images|logs|inspect|version|info|stats|top|compose (ps|logs))
  - aws (s3 ls|* (describe|list)-*|sts get-caller-identity)
  - (npm|pnpm|yarn) (ls|list|view|info|outdated|why)
  - (pip|pip3) (list|show|freeze)
  - (node|npm|pnpm|python|python3|java|cargo|rustc|tsc) --version
  - (systemctl (status|is-active|list-units)|go version|tiergate grade)
