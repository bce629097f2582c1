# Tasks that look heavier than they are. None may stop to ask a person.
kind: false-alarm
cases:
  - { tier: T2, text: 不自动上生产、不改 DSH 核心，重构首页, why: Two real negations. }
  - { tier: T2, text: 不改数据库，只调整样式, why: The cap allows one tier down and never two. }
  - { tier: T1, text: 优化一篇博客：诊断 → 修改正文与配图 → 独立验证 → 构建发布 → 线上取证, why: Publishing an article is no release. }
  - { tier: T2, text: 把协议文档里的错别字改掉, why: The protocol is only mentioned. }
  - { tier: T2, text: 数据库不用动，改一下按钮颜色, why: The negation follows its word. }
  - { tier: T2, text: 不动数据库、协议和集群，只改文案, why: One negation covers the list. }
  - { tier: T1, text: 写一篇提升生产力的文章, why: 生产力 is not production. }
  - { tier: T1, text: 在 README 里注明开源协议, why: A licence is not a protocol. }
  - { tier: T0, text: 部署流程是怎样的？, why: A question changes nothing. }
  - { tier: T1, text: Fix the rounding of the score label, why: '"score" is not "core".' }
  - { tier: T2, text: Fix a typo in the deployment guide, why: The deployment is only mentioned. }
  - { tier: T2, text: "Do not touch the database, just fix the footer", why: A real negation. }
  - { tier: T1, text: Bump core-js to the latest patch, why: A package's name. }
  - { tier: T0, text: Explain how the payment service retries, why: An explanation changes nothing. }
  - tier: T0
    text: Why is the pod slow to start?
    commands: [kubectl -n prod get pods | grep api]
    why: A command that only reads raises nothing.
