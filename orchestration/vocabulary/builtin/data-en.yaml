# Databases, schemas and stored data.
T3:
  acts:
    - (migrate|backfill|back fill|reshard|denormalize|denormalise|reindex|re index|repartition|anonymize|anonymise)
    - (drop|alter|truncate) table
    - (delete from|drop (database|schema|column|index|constraint)|create index|flushall|flushdb|db push)
    - (bulk|mass|batch) (delete|deletion|purge)
    - (hard delete|permanently delete|cascade delete|delete cascade|rm rf)
    - (insert into|update (users|accounts|orders|customers) set|drop view|reseed)
    - (purge|wipe|truncate|erase) all
    - (run|execute) (update|delete|insert)
    - (bulk|mass) (update|edit|change|reset|rewrite|rename|overwrite)
    - (replay|reprocess|re ingest|rehydrate) (all|the|yesterdays|old|past|historical|failed) (events|messages|data|transactions)
    - point in time restore
    - mi grate
    - permanently (erase|wipe)
  subjects:
    - (replica|database|data base|db|migration|datastore|data store|data warehouse|data loss|data corruption|data retention|retention policy|data fix|data repair)
    - (table|sql|prisma|drizzle|storage|postgres|mysql) schema
    - (schema (change|version|update|evolution)|ddl|foreign key|primary key|nullability|sproc|non nullable|not nullable|unique (constraint|index|key)|not null|check constraint|composite index|partial index)
    - (stored procedure|materialized view|replication|sharding|binlog|write ahead log|wal|point in time recovery|tablespace|utf8mb4|collation|crash (recovery|safety)|durability|fsync|split brain|db schema|(log|segment|storage) compaction|tombstone|mvcc|slave|patroni|cnpg|cloudnative pg)
    - (alembic|flyway|liquibase|goose|dbmate|sqitch|gh ost|pg dump|pg restore|mysqldump|pgbouncer|debezium|vitess)
    - (rds|aws aurora|aurora (postgres|mysql|serverless)|dynamodb|documentdb|planetscale|cloud sql|spanner|cosmos db|cockroachdb|tidb|redshift)
    - (storage|on disk|disk|segment) format
    - (postgres|postgresql|mysql|mongodb|redis|kafka) (upgrade|switch|restore|move)
    - primary (node|instance|server)
    - (mi gration|migra tion)
    - ((postgres|postgresql|sql|mysql) trigger|join table|partition key|shard key|event store|auto increment|on delete|data (cleanup|purge|deletion|wipe)|change data capture|point of no return)
    - ((kafka|topic) (partitions|offsets)|consumer offsets|replication factor|eviction policy|redis sentinel|sentinel mode|id (generation|scheme|format)|lifecycle (rule|policy)|isolation level)
  pairs:
    - verbs:
        - (add|create|drop|alter|rename|remove|delete|change|modify|widen|make|populate|introduce|new|split|merge)
        - partition
      objects: [column, constraint, nullable, varchar, jsonb, fk, enum type, sequence]
    - verbs:
        - (create|drop|alter|rename|truncate|wipe|empty|purge|partition|add|remove|delete|new|populate|lock|vacuum)
      objects: [table]
    - verbs: [add, create, drop, remove, rebuild]
      objects: [index on, index for, index to, indexes on, indices, an index]
    - verbs: [change, alter, update, modify, extend, redesign, design, create, add, apply, define, evolve, upgrade]
      objects: [schema, data model]
    - verbs:
        - (blow away|get rid of|clear out|delete|purge|wipe|erase|destroy|truncate|overwrite|nuke|prune|expire)
        - (deduplicate|dedupe|scrub)
      objects:
        - (data|records|rows|accounts|users|customers|orders|tenants|backups|snapshots|bucket|volume|partitions|everything)
    - verbs:
        - (update|rewrite|fix|correct|convert|recalculate|recompute|merge|archive|remove|clean up|reset|clear|move)
      objects:
        - (all|existing|old|historical|stale|orphaned|duplicate|inactive|expired) (records|rows|users|accounts|customer|orders|data)
        - (user|customer) data
    - verbs: [migrate, import, sync, transfer, move]
      objects: [(user|customer|legacy|existing|historical|old) (data|records|accounts)]
    - verbs: [upgrade, switch, move, replace, restore, reset, wipe, flush, drop, swap, convert, consolidate]
      objects:
        - (postgres|postgresql|mysql|mariadb|mongodb|mongo|redis|valkey|sql server|pgvector|sqlite|elasticsearch)
        - (cassandra|clickhouse|kafka|rabbitmq|backup|supabase)
    - verbs: [restore]
      objects: [snapshot, dump]
    - verbs: [purge, empty, flush, drain, delete]
      objects: [the queue, dead letter queue, kafka topic]
    - verbs: [change, switch, convert, move]
      objects: [to uuid, to bigint, (user|order|account) ids]
    - verbs: [move, copy, switch, point, transfer]
      objects: [new (bucket|server|host|instance|region|provider|cloud|account|ip)]
    - verbs: [increase, raise, extend, widen, shorten, change]
      objects: [(column|field) (length|size|type)]
    - verbs: [reduce, shorten, change, lower, cut, disable, turn off, stop]
      objects: [backup, retention]
    - verbs: [run, execute]
      objects: [truncate, sql (script|file|statement)]
    - verbs: [delete, purge, wipe, erase, remove, clear out, reset, drop]
      objects:
        - (every|all) (user|customer|account|tenant|member|order|record|row|upload)
        - (signups|registrations|subscribers)
    - verbs: [make, change, mark]
      objects: [(field|attribute) (required|mandatory|optional|unique)]
    - verbs: [apply, run, execute, load, import]
      objects: [sql, dump, dump file]
    - verbs: [merge, split, combine, consolidate, copy, swap]
      objects: [(two|both|these|those|user|customer|order|account) tables]
    - verbs: [wipe, purge, erase, delete, truncate, clear]
      objects: [audit log, audit trail, uploads, history table]
    - verbs: [update, change, raise, reset, overwrite, recalculate]
      objects: [(all|every) (price|balance|password|account|order|record|row)]
    - verbs: [make, mark, force, enforce]
      objects: [unique, non null]
    - verbs: [change, convert, switch, store, widen]
      objects: [(to|as) (decimal|bigint|timestamptz|numeric|text column)]
    - verbs: [delete, purge, remove, drop, expire, prune, archive]
      objects: [older than, (chat|message|order|payment|purchase|browsing) history]
    - verbs: [clear, empty, flush, purge, drain, drop]
      objects: [(job|task|message|work|mail|retry) queue]
    - verbs: [split, merge, combine, copy, move]
      objects: [(two|separate|own|new|name) columns, (own|separate|new|another) table]
    - verbs: [change, update, modify, edit, fix, rewrite]
      objects: [(users|orders|accounts|customers|sessions|events) table]
    - verbs: [drop, empty, wipe, purge, truncate]
      objects: [collection, keyspace, topic]
    - verbs: [delete, flush, clear, wipe, evict]
      objects: [(all|every) key]
    - verbs: [recalculate, recompute, reset, zero]
      objects: [points, balances, credits]
    - verbs: [archive, purge, delete]
      objects: [(year|month) data]
    - verbs: [merge, dedupe, deduplicate]
      objects: [(customer|user|patient|account|member|tenant) records]
T2:
  subjects:
    - (schema|transaction|deadlock|connection pool|data model|persistence|backup|soft delete|etl|data pipeline|retention|idempotency|idempotent)
    - (bucket|constraint|length limit|max length|enum value|uniqueness)
    - (users|orders|accounts|customers|sessions|events) table
    - (rake task|one off (task|script|job)|management command|data (script|task|job))
  pairs:
    - verbs: [remove, drop, rename, add, update, change]
      objects: [field, model]
    - verbs: [change, update, remove, adjust, tune, configure, increase, reduce]
      objects: [column, queue, postgres, mysql, mongodb, redis, kafka, elasticsearch]
  hints:
    - (cache|persist|storage|ingest|ingestion)
    - (queue|column|sql|orm)
    - (pg|postgres|postgresql|mysql|mariadb|mongodb|mongo|redis|sqlite|elasticsearch|opensearch|cassandra|clickhouse|bigquery|snowflake|firestore|supabase|neo4j)
    - (kafka|rabbitmq|nats|sqs|pubsub|message queue|celery|sidekiq|airflow|dbt|spark|flink|parquet|iceberg)
    - (prisma|drizzle|sqlalchemy|hibernate|jpa|mybatis|entity framework|gorm|typeorm|sequelize|activerecord|diesel|coredata|efcore)
falseFriends:
  - (json|zod|yup|yaml|openapi|form|validation|config|tool|color|colour) schema
  - (schema org|schema markup|table of contents|bird migration)
  - (html|markdown|readme|comparison|pricing|summary|data|lookup|hash|results|responsive|sortable) table
  - table (view|component|header|cell|row|layout|widget|sorting|pagination|filter)
  - (grid|flex|two|three|left|right|sortable|kanban|actions) column
  - column (width|header|layout|chart|order|sorting|resizing|visibility)
  - (tab index|index (html|page|file|js|ts|md))
  - (mock|test|sample|dummy|fake|demo|form|fixture) data
  - (drop (down|zone|cap)|column (narrower|wider)|truncate (long|the long|text|the text|titles))
  - transaction id
  - (show create table|schema (validation|defaults|url)|(one|single|first|last) column)
