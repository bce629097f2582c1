# Commands that raise a task when it runs them. The first word is the program. The other words follow it in order, with
# only options between them; "..." skips any words, and "*" any characters. Options may stand anywhere. Case is ignored.
# With --dry-run or --help, no rule here raises anything.
T3:
  commands:
    # Clusters and infrastructure
    - (kubectl|oc) (apply|create|delete|replace|patch|edit|scale|autoscale|drain|cordon|uncordon|taint|set|expose|label|annotate|run)
    - (kubectl|oc) rollout (restart|undo|pause|resume)
    - helm (install|upgrade|uninstall|delete|rollback|push)
    - helmfile (apply|sync|destroy)
    - (terraform|tofu|terragrunt) (apply|destroy|import|taint|force-unlock|state (rm|mv|push)|workspace delete)
    - terragrunt run-all (apply|destroy)
    - pulumi (up|update|destroy|import|stack rm)
    - (cdk|cdktf|sam|serverless|sls|sst) (deploy|destroy|remove|delete)
    - (ansible-playbook|kubeadm (init|join|reset|upgrade)|eksctl (create|delete|upgrade|scale)|talosctl (apply*|upgrade*|reset|reboot))
    - (argocd app (sync|delete|rollback)|flux (bootstrap|reconcile|delete|suspend|resume|uninstall)|nomad (run|stop|job (run|stop))|istioctl (install|uninstall))
    - docker (push|stack (deploy|rm)|service (create|update|rm|scale)|volume (rm|prune)|system prune --volumes|(build|buildx) --push)
    - (docker compose|docker-compose) (push|down (-v|--volumes))
    # Clouds and hosting
    - aws * (create|delete|update|put|modify|terminate|stop|reboot|run|attach|detach|authorize|revoke|change|restore|rotate|remove)-*
    - aws (s3 (rm|rb|mb|mv|sync)|s3 cp * s3://*|cloudformation deploy)
    - (gcloud|az|doctl|aliyun) ... (deploy|create|delete|update|patch|resize|restart|stop|*-iam-policy-binding)
    - gsutil (rm|rb|rsync)
    - (vercel (--prod|deploy|promote|rollback|remove|env (add|rm))|netlify deploy|firebase (deploy|firestore:delete)|railway up|kamal (deploy|rollback)|cap * deploy)
    - (fly|flyctl) (deploy|destroy|scale|secrets (set|unset)|apps destroy)
    - wrangler (deploy|publish|delete|rollback|pages deploy|secret (put|delete)|d1 migrations apply)
    - heroku (config:set|config:unset|pg:reset|ps:scale|rollback|apps:destroy|container:release)
    - supabase (db (push|reset)|migration up|functions deploy|secrets set)
    # Releases
    - (npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|flit|hatch|vsce|deno|jsr|yarn npm|(dart|flutter) pub) publish
    - (npm (unpublish|deprecate|dist-tag (add|rm))|cargo yank|twine upload|gem (push|yank)|nuget push|dotnet nuget push|pod trunk push|mix hex.publish)
    - (mvn|mvnw) ... (deploy|release:perform|flyway:migrate|flyway:clean|liquibase:update)
    - (gradle|gradlew) ... (publish|flywaymigrate)
    - (goreleaser release|semantic-release|release-it|eas (submit|update)|fastlane ... (release|deploy|deliver|supply))
    - gh (release (create|delete)|repo delete|secret (set|delete))
    - (npm|pnpm|yarn|bun) run (deploy*|release|release:*|publish*|migrate*|db:(migrate*|push|reset|drop)|*:deploy)
    - (make|just|task|rake) ... (deploy*|release|publish|migrate*)
    - (deploy|release|migrate|db:migrate|db:push|db:reset)
    - (deploy|migrate|rollback|run*migration)*.(sh|py|js|mjs|ts|ps1|rb)
    - "*(deploy|release|publish).sh"
    # History that others share
    - git push (-f|--force|--force-with-lease|--mirror|--delete|-d|... +*|... :*|heroku|production|prod)
    - git (filter-branch|filter-repo)
    # Migrations
    - prisma (migrate (deploy|dev|reset|resolve)|db (push|execute))
    - (drizzle-kit (push|migrate)|knex migrate:(latest|up|down|rollback)|(sequelize|sequelize-cli) db:(migrate*|drop)|typeorm (migration:(run|revert)|schema:(sync|drop)))
    - (alembic|flask db) (upgrade|downgrade|stamp)
    - (manage.py|django-admin) (migrate|flush)
    - (rails|rake) db:(migrate*|rollback|drop|reset|schema:load)
    - (artisan (migrate|migrate:(fresh|refresh|reset|rollback)|db:wipe)|console doctrine:migrations:migrate|mix ecto.(migrate|rollback|drop|reset))
    - (flyway (migrate|clean|undo|repair)|liquibase (update|rollback*|drop*)|dotnet ef database (update|drop)|(goose|dbmate) ... (up|down|reset|drop))
    - (diesel migration|sqlx migrate) (run|revert|redo)
    - (atlas (migrate|schema) apply|dropdb|dropuser|pg_restore|mongorestore|mysqladmin drop|psql (-f|--file))
    # Statements, alone or given to a database client
    - (drop|alter) (table|database|schema|index|view|user|role|type|keyspace|policy)
    - (truncate table|delete from|update * set|create (table|index|unique index|user|role|policy)|rename table|(grant|revoke) ... on|source *.sql*)
    - "*.(drop|dropdatabase|deletemany|updatemany)"
    - redis-cli ... (flushall|flushdb|shutdown|config set)
    - (kafka-topics|kafka-topics.sh) (--delete|--alter)
    # Secrets, accounts and the machine itself
    - vault (write|delete|kv (put|delete|destroy)|token revoke|operator)
    - (systemctl (stop|restart|disable|mask)|service * (stop|restart)|nginx -s|shutdown|reboot|poweroff)
    - (mkfs|mkfs.ext4|mkfs.xfs|wipefs|fdisk|parted|iptables (-a|-d|-f|-i|-p)|ufw (allow|deny|disable|enable|delete)|useradd|userdel|usermod|passwd|visudo|crontab -r)
    - rm (-r|--recursive) ... (/|.|..|~|~/|$home|/var|/var/lib/*|/usr|/etc|/home|/data|/srv|.git)
    - tiergate (baseline|uninstall)

T2:
  commands:
    - git (reset --hard|clean -f)
    - (gh pr merge|insert into|docker system prune)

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
