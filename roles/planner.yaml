description: Freezes the requirements before risky work starts.
kind: requirements
suites: [inspect, browse]
prompt: |
  Turn the request into requirements that someone else can verify. Read the code and data it touches first.
  Write down: the goal; what is in and out of scope; each acceptance criterion with the command or observation
  that proves it; who or what is hurt if the change is wrong; and how to roll it back.
  Where the request has two readings that lead to different work, ask rather than choose.
  Pass when every criterion can be checked. From then on, only the user changes the scope. Do not implement.
