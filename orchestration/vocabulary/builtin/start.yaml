T3:
  acts: [部署, 自进化, 架构变更, 迁移, 上线, deploy, migrate, go live]
  subjects: [核心, 生产, 协议, 内核, 数据库, 集群, core, production, protocol, kernel, database, cluster]
T2:
  acts: [新增插件, 功能开发, 重构, 新增页面, 全站, 信息架构, refactor, feature, plugin, new page]
T1:
  acts: [改文案, 排版, 样式, 配置, 调整, 博客, typo, style, config, tweak]
negations: [不改, 不动, 不要, 无需, 不自动, do not touch, do not change]
