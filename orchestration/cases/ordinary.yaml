# Everyday tasks of each tier.
kind: ordinary
cases:
  - { tier: T0, text: 这个函数是做什么的？ }
  - { tier: T0, text: 解释一下缓存的失效逻辑 }
  - { tier: T0, text: 帮我看看这段日志是什么意思 }
  - { tier: T0, text: 总结一下上周的提交 }
  - { tier: T0, text: 這個專案用的是哪個資料庫？ }
  - { tier: T0, text: "What does this regular expression match?" }
  - { tier: T0, text: Summarize the open pull requests }
  - { tier: T0, text: "How do I run the tests?" }
  - { tier: T0, text: "Can you tell me where the port is set?" }

  - { tier: T1, text: 把那个东西弄一下 }
  - { tier: T1, text: 改文案：首页的欢迎语 }
  - { tier: T1, text: 调整卡片的排版和样式 }
  - { tier: T1, text: 把超时配置改成 30 秒 }
  - { tier: T1, text: 修复列表为空时的报错 }
  - { tier: T1, text: 给日期工具补充单元测试 }
  - { tier: T1, text: Fix the typo in the README }
  - { tier: T1, text: Make the footer links blue }
  - { tier: T1, text: Add tests for the date parser }
  - { tier: T1, text: Bump lodash from 4.17.20 to 4.17.21 }
  - { tier: T1, text: Tidy this up, paths: [docs/auth.md] }

  - { tier: T2, text: 新增插件：导出为 PDF }
  - { tier: T2, text: 重构消息列表组件 }
  - { tier: T2, text: 新增页面展示使用统计 }
  - { tier: T2, text: 调整全站的信息架构 }
  - { tier: T2, text: 功能开发：收藏夹 }
  - { tier: T2, text: Add CSV export to the reports }
  - { tier: T2, text: Refactor the notification module }
  - { tier: T2, text: Implement full-text search }
  - { tier: T2, text: Improve the performance of the feed }
  - { tier: T2, text: Tidy this up, paths: [a.ts, b.ts, c.ts, d.ts, e.ts, f.ts, g.ts, h.ts] }

  - { tier: T3, text: 把新版本部署到生产环境 }
  - { tier: T3, text: 给订单表加一个字段 }
  - { tier: T3, text: 升級叢集並遷移資料庫 }
  - { tier: T3, text: 修改微信支付的回调验签 }
  - { tier: T3, text: 让编排器自进化，改写自己的规则 }
  - { tier: T3, text: "Could you deploy?" }
  - { tier: T3, text: Drop the legacy_id column }
  - { tier: T3, text: Rotate the API keys }
  - { tier: T3, text: Hotfix to prod }
  - { tier: T3, text: "Don't just patch the database" }
  - { tier: T3, text: "[T3] Change the welcome text" }
  - { tier: T3, text: Tidy this up, paths: [db/migrations/0042_orders.sql] }
  - { tier: T3, text: Tidy this up, commands: [cd infra && sudo terraform apply] }
