# Heavy tasks that a naive grader lets through with no review. It drops any hit with 不, 非, 免 or 别 in the ten
# characters before it, and has no cap. Each of these must be exactly T3.
kind: miss-regression
cases:
  - { tier: T3, text: 非常关键的核心链路改造，另外把样式调整一下, why: 非 is no negation. }
  - { tier: T3, text: 难免需要改核心, why: 免 is no negation. }
  - { tier: T3, text: 级别不同的部署, why: Neither 别 nor 不同 is a negation. }
  - { tier: T3, text: 不要忘了上线, why: A reminder is a request. }
  - { tier: T3, text: 今晚不能不部署, why: Two negations cancel. }
  - { tier: T3, text: 不停服迁移, why: Only the downtime is excluded. }
  - { tier: T3, text: 两套服务分别部署, why: 分别 only happens to end in 别. }
  - { tier: T3, text: 页面不好看，先上线再调整样式, why: A negation stays in its clause. }
  - { tier: T3, text: 不改文案，直接发版, why: What is excluded is the light part. }
  - { tier: T3, text: 为避免超时给数据库加连接数, why: 避免 is about the timeout. }
  - { tier: T3, text: 趁非高峰期给集群扩容, why: 非 belongs to the time of day. }
  - { tier: T3, text: 不仅要改协议，还要改文案, why: 不仅 adds and does not exclude. }
  - { tier: T3, text: 给免费用户开通支付, why: 免费 is no negation. }
  - { tier: T3, text: 特别着急，内核今天要打补丁, why: 特别 is no negation. }
  - { tier: T3, text: 不管多晚都要切流, why: 不管 insists. }
  - { tier: T3, text: 识别出泄露的密钥并换掉, why: 识别 is no negation. }
  - { tier: T3, text: 不得不删库重来, why: 不得不 means must. }
  - { tier: T3, text: 把不再用的权限都收回来, why: 不再用 says which permissions. }
