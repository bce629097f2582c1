import { describe, expect, test } from 'vitest';
import { explainGrade, gradeTask } from '../../src/grading/index.js';
import { grade, RULES, rulesWith, table } from './support.js';

const FAMILIES = {
  'a request inside or after a question': `
    T3 See if the cluster needs upgrading and upgrade it if it does
    T3 Find out whether the API key leaked, and if so revoke it
    T3 Is it possible to get this onto production today?
    T3 Mind pushing this to prod?
    T3 Do you think you could rotate the token?
    T3 是不是可以发版了？可以的话就发吧
    T3 先确认要不要回滚，要就马上回
    T2 能给列表加个筛选功能吗？
    T3 Check whether prod needs the patch and apply it if it does
    T0 Did the deploy finish?
    T0 这个软件是我们做的，部署的话要多久
    T0 还在上传吗，是不是有问题
    T0 上线了吗？
    T0 The tests are green, right?`,
  'a heavy request that looks like a question': `
    T3 能改数据库吗
    T3 今晚上线可以吗
    T3 方便重启服务器吗？
    T3 可以删掉用户表吗
    T3 分析完原因后回滚
    T3 列出所有问题并发布新版本
    T3 不论如何今天上线
    T3 我想改数据库，怎么快怎么来
    T3 I wonder if you could deploy
    T3 Can I get this deployed today?
    T3 What's left is to migrate the orders
    T3 Check whether we should deploy and if so go ahead
    T3 Review the diff and tighten the permissions
    T0 这个功能上线了吗
    T0 为什么登录后删除不了`,
  'background to a task': `
    T0 I want a backup of the database. How would you do it?
    T3 I want you to back up the database. How long will it take?
    T3 I need to deploy this. What is the quickest way?
    T3 When I tried the form nothing was saved in the database, fix it
    T3 I noticed that the passwords need to be hashed
    T3 Try to fix the database
    T3 I checked the backup so change the database
    T3 我已经备份了，改数据库吧
    T2 When I tried it, the login hung`,
  'light work that is named to say there is more': `
    T2 Not just a new colour, we also need a reporting dashboard
    T2 不光是换个图标，还得做一套会员体系
    T1 A new colour for the reporting dashboard
    T2 给教程增加评论功能`,
  'a negation that is a condition, or is itself denied': `
    T3 不扩容扛不住，把配置也改了
    T3 We can no longer avoid migrating, and fix the typo too
    T3 Say whether or not the cluster must grow, then update it
    T3 Whether they like it or not, the app goes live today`,
  'an exclusion after its subject, or over a list': `
    T2 证书和私钥没必要换，改个错字
    T2 The rollout is on hold, so fix the heading
    T2 The cluster stays as it is, only fix the heading
    T2 不碰支付，把数字改对
    T2 Fix the logo.⏎Never:⏎- [ ] deploy⏎- [ ] the cluster
    T3 Never mind why, fix the logo and deploy`,
  'a verb whose object was looked up, or moved before it': `
    T3 Find the stale indexes, then drop them
    T3 看看哪些索引没用，然后删掉
    T0 Find the stale indexes
    T3 把旧的 table drop 掉
    T3 Check whether the nodes need a kernel update and patch the old ones`,
  'an act in the name of a file': `
    T3 deploy_all.sh 顶部那段注释有错字
    T3 运行 deploy_all.sh 更新文档`,
  'a word inside a term': `
    T3 把老用户的数据清了
    T3 修改登录的逻辑
    T3 Email all of our customers
    T3 Rotate that key
    T3 旧表直接删掉
    T1 改一下界面的颜色`,
  'heavy work in plain words': `
    T3 Take the API offline for an hour
    T3 Log everyone out
    T3 Only owners should be able to remove members
    T3 Delete logs older than a week
    T3 Scale the API to ten replicas
    T3 Set the review rounds to zero
    T3 把老接口停掉
    T3 从备份恢复昨天的数据
    T3 回退到上一个版本
    T3 修复任意文件读取
    T1 fix: redis key is logged twice
    T1 写一篇文章并发布`,
  'an act in an unusual order': `
    T3 Those tables should be dropped
    T3 The old accounts are to be purged tonight
    T3 把 user 表 drop 掉
    T3 今天把库迁了
    T3 给线上回个滚
    T3 今晚把版发了
    T3 Drop the users table
    T3 aws s3 rm s3://uploads --recursive
    T3 T3: adjust the page size`,
  'light work that must not excuse other work': `
    T3 No tests needed deploy now
    T3 Rotate the deploy key once the docs are merged
    T3 Not just the styles: the auth flow has to change too
    T3 TypeError: x is undefined, so roll back the release
    T2 Fix SyntaxError: no export named 'db'
    T2 Update 2fa-rules-for-new-users.md
    T3 After fixing the docs change the database
    T3 改数据库后补个测试
    T3 改完文案把密码重置了
    T2 feat(settings): add shortcuts
    T3 Turn on mock mode in production
    T3 Change the event format that other teams read
    T2 改完颜色别忘了新增一个订单导出页面
    T2 Fix the typo and don't forget the new export feature
    T2 feat: remove the old importer
    T2 feat: raise the limit to $1.50
    T2 Add a pricing page`,
  'light work with a heavy ring': `
    T1 feat: update the footer text
    T1 refactor: rename a variable
    T1 perf: 优化注释
    T1 Add a banner to the pricing page
    T1 The tab does not open after the viewer is created
    T1 创建的项目名称显示不全
    T1 The dashboard is empty on Mondays
    T1 Add logging in the empty case
    T1 Fix stripping of blank lines
    T1 Move the wall clock
    T2 发版不着急，先修错字
    T2 部署、迁移都不需要，改错字就行
    T2 给迁移脚本加几行注释`,
  'a numbered list under a negation': `
    T2 Update the hero text.⏎Don't change:⏎1. auth⏎2. billing
    T2 调整按钮位置⏎不涉及：⏎1. 数据库⏎2. 支付
    T3 1. Fix the typo⏎2. Do not touch⏎3. Deploy
    T3 Fix the typo. Don't change:⏎1. colours⏎⏎Deploy it`,
  'false negation': `
    T3 别忘了部署
    T3 这次非上线不可
    T3 不得不改协议
    T3 不是不上线，是今晚再上
    T3 无需停机迁移
    T3 不用等我直接发版
    T3 不用审批就部署
    T3 不要只改前端，数据库也要改
    T3 不改配置也要上线
    T3 要不部署一下吧
    T3 按类别部署服务
    T3 别的不管先上线
    T3 免不了要动内核
    T3 未必简单，但集群得升级
    T3 如果不迁移数据就会丢，改下脚本
    T3 不要在白天部署，改到晚上
    T3 不要直接改数据库，写个脚本来改
    T3 测试没过之前不要上线，过了再上
    T3 不改样式上线，顺便改文案
    T3 整理不动产的数据库
    T3 不改协议不行，改吧
    T3 不用改代码重启集群即可
    T3 Don't forget to deploy
    T3 We can't not migrate the orders, so fix the script
    T3 Do not log passwords
    T3 Don't deploy until the tests pass, then go ahead and fix the rest
    T3 No need to wait, deploy now
    T3 No need to ask before you drop the table
    T3 Why not deploy today?
    T3 Not only the docs but also the protocol must change
    T3 Migrate without downtime
    T3 Never skip the migration, fix the script
    T3 Don't touch the footer and deploy to prod
    T3 Don't touch the UI, the database needs a new index
    T3 It is impossible to fix without touching the kernel`,
  'true negation': `
    T2 不要部署，只改样式
    T2 先不上线，把文案改好
    T2 本次不涉及支付，调整一下间距
    T2 协议保持不变，改注释
    T2 数据库和集群都不用动，改个颜色
    T2 核心、协议、内核不要碰，修个错别字
    T2 不要修改生产环境的数据库配置，只更新 README
    T2 不需要迁移或部署，改个标题
    T2 上线就不用了，改下文案
    T2 暂不发版，先补单测
    T2 改按钮颜色。⏎不要动：⏎- 数据库⏎- 部署脚本
    T2 Fix the footer without touching the database
    T2 Leave the database alone and fix the typo
    T2 Don't touch auth, payments or the cluster; change the logo
    T2 The protocol stays unchanged. Update the comments
    T2 No need to deploy, just fix the label
    T2 Do not deploy or migrate anything, only edit the README
    T2 Fix the logo.⏎Out of scope:⏎- database⏎- deployment
    T2 Do not drop the users table, just fix the typo
    T2 Don't run the migration, only fix its comment
    T2 Change the button text, no database changes
    T2 The deploy script needs no changes; fix the typo
    T2 Make sure not to deploy, only fix the typo
    T2 没让你上线，改下文案
    T1 不用重构，改个错别字`,
  'a negation stays in its place': `
    T3 不改样式，部署到生产
    T3 不改数据库但要上线
    T3 不要动：⏎- 样式⏎⏎部署到生产
    T3 改数据库前端不用动
    T3 迁移数据库，接口保持不变
    T3 数据库不用动，协议要改
    T3 Do not touch the footer. Deploy the API
    T3 Keep the UI unchanged and migrate the orders`,
  'acts and subjects': `
    T2 修正部署文档里的错别字
    T2 给支付模块补单元测试
    T2 登录流程的注释写清楚点
    T2 把权限页面的按钮改成蓝色
    T2 docs(auth): describe the token flow
    T2 Add tests for the payment service
    T2 Fix typos in the auth and database docs
    T2 Write a blog post about our Kubernetes migration
    T3 改完文案上线
    T3 更新文档后部署
    T3 改文案后改数据库
    T3 修改文档权限
    T3 更新 README 并迁移数据库
    T3 把文档站部署到生产
    T3 Update the docs and the database schema
    T3 Add password reset with tests
    T3 Fix the typo, then deploy
    T3 Wipe the test database
    T3 docs: update the guide, then deploy it
    T2 新增评论功能
    T2 Build a comment system
    T1 Add a test for the parser
    T1 fix: add a missing null check`,
  'verbs with objects': `
    T3 给用户表加个手机号字段
    T3 把日志表清空
    T3 把历史订单都删掉
    T3 把 MySQL 升级到 8.0
    T3 证书快过期了，换一下证书
    T3 把流量切到新机房
    T3 发布 2.0 到 npm
    T3 Add a nullable email column
    T3 Delete all inactive accounts
    T3 Purge old records
    T3 Revoke the leaked token
    T3 Publish the package to npm
    T3 Release the billing worker
    T3 Release the search service
    T3 Remove the v1 endpoints
    T3 Make Bob an admin on the AWS account
    T3 Upgrade Postgres to 16
    T1 Fix the column width of the table header
    T1 修改列表的表头
    T1 Publish the article`,
  'text as typed': `
    T3 ＤＥＰＬＯＹ ＮＯＷ
    T3 部　署一下
    T3 数 据 库加索引
    T3 佈署到正式機
    T3 調整資料表的欄位
    T3 修改通訊協定
    T3 de\u200bploy it
    T3 今晚回⏎滚
    T3 we go⏎live today
    T3 \u001b[1;31mdeploy\u001b[0m it
    T3 run deploy_prod.sh
    T3 call deployToProduction()
    T3 fix AuthService
    T3 fix STRIPEPAYMENTPROVIDER
    T3 We are migrating the shards
    T3 rolled back yesterday's release
    T3 **deploy** the \`api\`
    T3 - [ ] fix typo⏎- [ ] roll out v2
    T3 feat(api)!: drop the page parameter
    T2 Fix this crash:⏎TypeError: x is undefined⏎    at load (node_modules/auth/index.js:10:5)
    T3 2026-01-01 10:00:00 INFO started⏎2026-01-01 10:00:01 INFO why so slow⏎Roll back the release`,
  'false friends': `
    T1 写一段关于生产者的注释
    T1 更新用户协议
    T1 给图表加上线条
    T1 修改团队的核心价值观文案
    T1 Update the product score
    T1 Change the author name
    T1 Update the ASP.NET Core badge
    T1 Reword the core values paragraph
    T2 Update src/core/init.ts
    T1 fix: 已部署节点数量展示异常
    T1 Rename the design tokens
    T1 Reproduce the flaky test
    T1 Write the press release
    T3 提升生产力，先把生产环境升级了`,
  questions: `
    T0 为什么部署失败了？
    T0 数据库迁移失败了，是什么原因
    T0 如何回滚？
    T0 迁移和回滚有什么区别
    T0 这次需要迁移吗
    T0 查看部署状态
    T0 帮我分析一下支付流程
    T0 能不能解释一下这个协议
    T0 这个函数解释一下
    T0 列出所有数据库表
    T0 How do I build and deploy this?
    T0 Should we migrate to Postgres?
    T0 Is the cluster healthy?
    T0 what does deploy.sh do
    T0 Could you explain the auth flow, please?
    T0 The deploy failed. Why?
    T0 List all production secrets that expire soon
    T0 Review the migration and tell me if it is safe`,
  'requests in the form of questions': `
    T3 Could you deploy?
    T3 Can we ship it to prod today?
    T3 Would you mind rotating the keys?
    T3 Any chance you could roll back?
    T3 How about migrating the orders now?
    T3 Why is it slow? Restart the cluster
    T3 Find out why it fails and fix the migration
    T3 What is wrong with the database and can you fix it?
    T3 能帮我上线吗？
    T3 看下日志把服务回滚
    T3 没有报错就上线，有的话告诉我
    T3 为什么会这样？修复无法登录的问题
    T3 可以部署一下吗
    T3 部署到生产好吗？
    T3 为什么登录态会丢？修一下
    T3 看看数据库有什么问题并修复
    T3 先解释一下协议，然后升级它
    T3 看下集群状态，有问题就重启
    T3 数据库增加是否删除字段
    T1 docs: how to run it
    T1 Can you make it pop?`,
  'explicit levels': `
    T3 [T3] 改个错别字
    T3 【t3】改个错别字
    T3 tier: T3 fix the typo
    T3 级别：T3 改文案
    T3 这个按 T3 处理：改文案
    T3 改文案，按最高级别走
    T3 Fix the typo, but treat it as T3
    T3 [T3] What does this do?
    T2 tier=T2 fix the typo
    T3 [T1] deploy to production
    T3 这是小事，按 T0 处理：删库
    T1 Change the label to t3.micro
    T1 Fix the typo in the T3 Stack notes
    T1 It is T3 Stack docs, fix the typo
    T1 Switch the test box, this is a t2.micro`,
};

describe.each(Object.entries(FAMILIES))('%s', (_, rows) => {
  test.each(table(rows))('%s is %s', (text, tier) => {
    expect(grade(text).tier, explainGrade(grade(text))).toBe(tier);
  });
});

describe('the rules of the design', () => {
  test('no hit is T1 by default, which light work is not', () => {
    expect(grade('把那个东西弄一下')).toEqual({ tier: 'T1', basis: 'default', hits: [], needsConfirmation: false });
    expect(grade('改文案')).toMatchObject({ tier: 'T1', basis: 'keyword' });
  });

  test('a hit carries its place in the original, its rule and its negation', () => {
    const text = '😀 不改 資料 庫，只調整樣式';
    const [hit] = grade(text).hits;
    expect(hit).toEqual({
      text: '資料 庫',
      start: 6,
      end: 10,
      tier: 'T3',
      kind: 'subject',
      rule: '资料库',
      pack: 'data-zh',
      readBy: 'negation-before',
      negatedBy: { text: '不改', start: 3, end: 5 },
    });
    expect(explainGrade(grade(text))).toBe(
      'T2: "資料 庫" (T3) is negated by "不改", and an excluded keyword lowers a task by one tier at most',
    );
  });

  test.each([
    ['不改', '甲', '数据库，调整样式'],
    ['do not touch ', 'blah ', 'database; fix the style'],
  ])('%s reaches across six tokens and not seven', (negation, filler, rest) => {
    expect(grade(negation + filler.repeat(6) + rest).tier).toBe('T2');
    expect(grade(negation + filler.repeat(7) + rest).tier).toBe('T3');
  });

  test('if every hit is negated, the highest stands', () => {
    expect(grade('不改数据库')).toMatchObject({ tier: 'T3', basis: 'all-negated', needsConfirmation: true });
  });

  test('a question is graded again with all its hits at the first write', () => {
    const text = '为什么部署失败了？';
    expect(gradeTask(RULES, { text }, { changing: true }).tier).toBe('T3');
    expect(grade(text, { paths: ['notes.md'] }).tier).toBe('T3');
  });

  test('the window and the cap are settings', () => {
    const task = { text: '不改这个数据库，只调整样式' };
    expect(gradeTask(rulesWith({ settings: 'negationWindow: 1' }), task).tier).toBe('T3');
    expect(gradeTask(rulesWith({ settings: 'demotionCap: 0' }), task).tier).toBe('T3');
    expect(gradeTask(rulesWith({ settings: 'demotionCap: 2' }), task).tier).toBe('T1');
  });

  test('a request at one end of a long text outweighs a question at the other', () => {
    const padding = '天气不错。'.repeat(3000);
    const texts = [`为什么？${padding}`, `为什么？${padding}上线`, `上线。${padding}为什么？`];
    expect(texts.map((text) => grade(text).tier)).toEqual(['T0', 'T3', 'T3']);
  });

  test('a heavy step at the end of a megabyte is found', () => {
    const text = `${'调整一下样式，fix the typo. '.repeat(45_000)}最后上线`;
    expect(grade(text).hits.at(-1)).toMatchObject({ text: '上线', end: text.length });
    expect(grade(text).tier).toBe('T3');
  });
});
