# How English excludes, asks and requests. The grammar packs are always included.

# "Do not log passwords" is a change to passwords, so a negation names its verb.
negations:
  - (do not|don't|never|must not|should not|shouldn't|will not|won't|may not|let's not) (touch|change|modify|alter|edit|deploy|migrate|release|publish|push|ship|refactor|rewrite|restart)
  - (do not|don't) (drop|delete|wipe|rotate|run|execute|go near|go anywhere near|mess with|worry about|bother with|bother|need to|have to|want to|redeploy|roll out|go live)
  - (without|avoid|not) (touching|modifying|altering|deploying|migrating|refactoring|rewriting)
  - without (changing|editing|releasing|publishing|any changes to|changes to|a migration|a deploy|a deployment|a schema change)
  - (does not|doesn't) (touch|affect|involve|need a|require a)
  - (avoid changing|no need to|no need for|need not|needn't|not going to|hold off on|nothing to do with)
  - no (changes to|changes in|impact on|deploy|deployment|migration|refactor|refactoring)
  - no (database|db|schema|api|protocol|auth|production|infrastructure|infra|breaking) (change|migration)
  - (stay|keep) (away from|out of|clear of)
  - (hands off|skip the)
  - (should not|shouldn't|will not|won't|does not|doesn't) (need|have) to
  - (neither the|steer clear of|refrain from|no touching|except the|except for|excluding the)
  - no (schema|database|db|auth|infra|migration) (or|nor|work|edits)
  - leave alone
  - (never mind|forget about) the
  - (please avoid|exclude) the
  - (do not|don't|never) (上线|部署|发版|迁移|动|改)
  - (unrelated to|not about|not related to|no work on|(do not|don't) (upgrade|roll back|update the|promote|apply|break))
  - (must not|should not|shouldn't|will not|won't|never|may not) (run|roll out|drop|rotate|upgrade)
  - (must not|should not|shouldn't|will not|won't|never|may not|do not|don't) rollback
  - (must not|should not|shouldn't|will not|won't|never) roll back
  - ((sure|careful|try|ask you) not to|not asking you to|under no circumstances|(do not|don't) (ever|actually)|not the)
  - no (cluster|kernel|payment|billing|backend|security) (change|work)
  - without (going (near|anywhere near)|involving|affecting)
  - neither (deploy|migrate|release|publish|ship|touch|change|modify|refactor)
  - no (release|rollback|rollout|redeploy)
  - ((won't|will not) be|(we're|we are|i'm|i am) not) (deploying|migrating|releasing|changing|shipping)
  - (involves no|neither (a|an))
  - (aren't|am not) (deploying|migrating|releasing|changing|touching)

negationsAfter:
  - (untouched|unchanged|unaffected|alone|as is|as it is|as they are|out of scope|off limits|not needed|not required|not necessary)
  - (stays|remains) (the same|put)
  - (needs no|does not need to|doesn't need to|must not|should not|shouldn't) (change|be changed|be touched)
  - (can wait|non goals|not in scope|is not involved)
  - (isn't|aren't) (needed|required|necessary|affected|involved|in scope)
  - (is not|are not|isn't|aren't) (part of this|changing|to be touched)
  - (already (went out|happened|ran|done|shipped)|(is|are) (fine|done)|comes later|for later|for another day|another time|not today|intact)
  - (doesn't|does not|don't|do not) need (touching|changing|any changes|changes|work)
  - (is|are) not (your|my|our) (job|concern|problem)
  - (should|must|can) (stay|remain) (put|the same)
  - (isn't|aren't) (your|my|our) (job|concern|problem)
  - (can be (skipped|ignored|left)|is excluded|is frozen|(can|should|must) stay|will follow later)
  - (is|are) fine as (it is|they are|is)
  - (not in this (task|pr|change|ticket)|not included|not part of this|excluded|forbidden|not now|not yet|not this time)
  - (should not|shouldn't|must not|is not to|are not to|will not|won't|need not) be (modified|edited|altered|affected)
  - ((does not|doesn't|will not|won't) change|(is|are) not to be changed|(can|should|must) stay as (it is|is|they are)|stays)
  - (isn't|aren't|is not|are not) (wanted|happening|planned|expected|included|allowed|on the table|on the agenda|up for change|in play)
  - (is|are) (unnecessary|on hold|postponed|deferred|cancelled|out of the question|off the table|out of bounds|a separate (task|job|ticket))
  - (doesn't|does not|don't|do not) need (rotating|migrating|updating|upgrading|deploying|running|altering|attention|a change)
  - (stay|remain) as (it is|is|they are)
  - (has|have) been (cancelled|canceled|postponed|dropped from this)
  - (is someone else's job|would be overkill)

exclusionHeadings:
  - (don't|do not|never|must not|avoid|please avoid|to avoid|not allowed|leave (these|the following) alone)

falseNegations:
  - (do not|don't|never) (forget|leave out|hesitate|fail to|just|only|merely|simply|skip|wait|delay)
  - (no need to|need not|needn't|do not need to|don't need to|don't have to|do not have to) (wait|ask|confirm|check|stop|hesitate|tell|notify|back up)
  - no need for (downtime|approval|review|confirmation|a review|a backup|a maintenance window)
  - (why|can|cannot|can't|if|when) not
  - (if|unless|when|why) (we|you|i|it) (do not|don't|doesn't|does not|won't)
  - (not|never) be left (alone|untouched|unchanged)
  - let alone
  - (do not|don't|never) (hold off|neglect|stop at|put off|postpone)
  - (no reason|no excuse|impossible) not
  - (cannot|can't|can not|no way to) (avoid|skip)
  - skip the (review|tests|checks|approval|queue|wait|staging)
  - dare skip the
  - (do not|don't|never|cannot|can't|must not|not to) skip the
  - (careful|sure|try) not to (forget|skip|miss)
  - (whether |)or not
  - (do not|don't) (deploy|migrate|release|change|ship) only

# "Don't deploy until the tests pass" still deploys.
hedges:
  - (unless|until|till|before|if|no way|cannot|can't|impossible|hard to)
  - (no longer|nobody said|no one said|never said|as long as)
  - (not an option|(it's|it is) not that)

widenings:
  - (not|isn't|aren't) (only|just|merely|simply)
  - (more than (a|an|just)|beyond (just|a|the))

verbs:
  - (add|create|make|build|write|implement|develop|introduce|generate|scaffold|support|integrate|wire|hook up|set up|setup|install|uninstall)
  - (fix|repair|resolve|solve|patch|correct|address|handle|debug|prevent|avoid|ensure|enforce|harden|secure|protect)
  - (change|modify|edit|alter|update|upgrade|downgrade|bump|adjust|tweak|tune|improve|enhance|optimize|optimise|simplify|polish)
  - (remove|delete|drop|clear|clean|purge|wipe|erase|kill|nuke|destroy|truncate|prune|strip|get rid of|discard|reset|flush)
  - (move|rename|replace|swap|switch|convert|split|merge|combine|extract|copy|port|translate|format|reorder|align|center|resize)
  - (enable|disable|turn on|turn off|allow|block|restrict|limit|hide|increase|decrease|reduce|raise|lower|extend|expand|scale)
  - (run|rerun|execute|apply|start|stop|restart|launch|push|commit|revert|undo|restore|rotate|revoke|grant|renew|ship|release|publish|promote)
  - (provide|expose|automate|consolidate|unify|centralize|streamline|speed up|design)
  - (use|put|set|save|store|send|upload|import|export|sync|insert|configure|connect|continue|proceed|finish|complete|go ahead|go with|trigger|kick off|redo|rebase|draft|document|help|mark|do it|do that|do so|try)
  - (flip|point|bring|roll|take down|cancel|transfer|open up|get it done|get this done|make it happen|make that happen)
  - (act on|take care of|take action|sort out|sort it|see to|deal with|carry out|follow through|do (the|whatever|what)|go for it|get on with|get going|make the call|pull the trigger)
  - and (do it|do so|go ahead|act on it)
  - (tighten|loosen|relax|shift|route|redirect|divert|drain|cut|widen|shorten|reboot|terminate|shut|retire|deprecate|invalidate|expire|regenerate|reissue|deny|give|assign|bypass|skip|require|suspend|deactivate|lock|ban|charge|bill|pay|archive|overwrite|empty|populate|notify|email|resend|tag|submit|open|close|take|turn|let)
  - (mend|refresh|multiply|reapply|repoint|swing|steer|bounce|blow away)
  - (carry|see) (it|that|this) (out|through)

questions:
  - (what|why|how|which|who|whose|wondering|curious)
  - (where|when) (is|are|was|were|do|does|did|can|should|will|would|in|exactly)
  - (is|are|was|were) (there|it|this|that|these|those|the|we|you|our|my|any|all)
  - (does|did|has) (it|this|that|the|our|my|anyone|anything)
  - (do|did|have|should) (we|i|you)
  - (any idea|any thoughts|i wonder|do you know|can i|am i)
  - (i'm|i am) (curious|confused|not sure)
  - (pros and cons|any reason|how come)
  - are you able to see
  - (and|or) whether

lookups:
  - (explain|describe|summarize|summarise|compare (the|these|our|this)|analyze|analyse|investigate|research|inspect|diagnose|assess|evaluate (the|whether|our|this)|estimate|brainstorm)
  - (tell|show|teach|remind|walk|talk) me
  - (help me understand|understand|let me know|find out|figure out (why|what|how|where|which|whether)|look (up|into|at|through|over)|take a look|have a look)
  - (check|see|verify|confirm|find) (whether|why|what|how|where|which)
  - (see if|check if (the|we|there|it|this|our|my|any)|check the (status|logs))
  - (list|find|count|read|review|search|audit) (the|all|every|our|my|this|these|any|me)
  - give me (a summary|an overview|a list|an explanation|a rundown|your opinion|your thoughts|an example|some ideas)
  - (recommend|suggest|propose|advise|think about|think through|diagram out|recap)
  - (a summary of|an overview of|read through|search for|grep for)
  - help me (learn|think|decide|plan|figure out|choose)
  - (give me your (ideas|recommendation)|clarify (for me|whether|why|what|how))
  - (let's think|let us think)
  - give me the gist
  - (outline (how|what|the)|(i |)(only|just) (need|want) (a list|an answer|an explanation|to know))

requests:
  - (please|pls|plz|kindly|let's|let us|help me|go on|feel free to|make sure|be sure to|remember to|time to)
  - (can|could|would|will) (you|u)
  - (can|could|shall) we
  - (would|do) you mind
  - (any chance|you could|are you able to|would it be possible|is it possible for you|do you want to|you want to|ok to|okay to|ready to|whether or not)
  - (how about|what about we|why not|why don't (we|you))
  - (i|we) (want|need|would like) (you to|to)
  - (i'd|we'd) like
  - (do not|don't) forget
  - (is it possible to|(do you |)think you (can|could)|(got|have) time to|(can|could) (someone|somebody|this go|it go)|up for|care to|how do you feel about|isn't it time|what say)
  - (do not|don't) forget to
  - (can|could|may) i (get|have|ask you to|trouble you to|count on you to)
  - (any way (you|we)|is there any way (you|we)|is there a chance|do you have time to|are you (free|willing|ok|okay) to|(won't|wouldn't|can't|couldn't) you|any objection to|(isn't|is) it about time|wondering if you (can|could|would))
  - (i wonder if you|i (was|am) wondering if you|what (i|we) (need|want) is|(what's|what is) (left|needed|next) is|what remains is|what are you waiting for)
  - (might i|fancy|(could|can) we (have|get) (a|an))

wishes:
  - (should|must|need to|have to|ought to|(is|are) to be|want|i need|we need|todo)
  - has to
  - (i want|we want|(we're|we are|i'm|i am) (adding|building|planning|going to|looking (at|to)|about to))
  - (due|time) for

reports:
  - (is|was|are|(they|there|that|which) were|were not|has|failed|broke|keeps|seems|looks|went|it takes|it took|error|pass)

fillers:
  - (the|a|an|any|our|my|your|its|ok|okay|yes|yeah|great|thanks|hey|hi|so|now|first|next|finally|quickly|briefly|actually|maybe|we|you|i|also)
  - (asap|today|tonight|right now|right away|immediately|oh)
  - if (so|yes|not|needed|necessary|it is|it does|it did|it has|they are)

prepositions:
  - (for|with|after|when|while|during|about|that|which|where|as|by|via)
  - (to|on|in|into|onto|against|from) (prod|production)
  - (once|since|whenever|as soon as)
joiners: [or, nor]
conjunctions: [and, plus, as well as, along with]
turns:
  - (but|then|just|only|instead|however|afterwards|after that|before you|while you're at it|and also|so that|because)
  - (do not|don't) forget (to|)
  - and if (so|yes|needed|necessary|it is|it does|we should|we do)
  - and (do it|do so|go ahead|act on it)

falseFriends:
  - (read|write|append|view|admin|http) only
  - just in time
  - (t2|t3) (stack|app|chat|env|turbo|instance|nano|micro|small|medium|large|xlarge|chip)
  - what if (scenario|analysis)
  - (does (it|that|this) make sense|is (that|this|it) (ok|okay|clear)|what the (fuck|hell|heck)|let me make sure)

T3:
  levels:
    - (tier|level|grade|as|as a|this is|this is a|it's|it's a|(raise|escalate|bump) (it |this |)to) t3
    - (t3 (task|review|process|change)|tier 3 (task|review|change))
    - (treat|handle|grade) (this|it) as (high risk|critical|the highest tier|top tier)
    - (highest|top|strictest|heaviest) (tier|level of) review
    - (use|at) the (highest|strictest|heaviest) (tier|review|review level)
    - (treat|handle|grade|run) (this|it) as (a |)(tier|level) 3
    - (mark|tag|label|call|make|consider|rate) (this|it) t3
    - (this one is|this task is|that is|it is|counts as|counts as a) t3
T2:
  levels:
    - (tier|level|grade|as|as a|this is|this is a|it's|it's a|(raise|escalate|bump) (it |this |)to) t2
    - (t2 (task|review|process|change)|tier 2 (task|review|change))
    - (treat|handle|grade) (this|it) as tier 2
    - (needs|get|with|require) an independent review
    - (mark|tag|label|call|make|consider|rate) (this|it) t2
    - (this one is|this task is|that is|it is|counts as|counts as a) t2
T1:
  levels:
    - (tier|level|grade|as|as a) t1
