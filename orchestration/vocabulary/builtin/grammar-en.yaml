# How English excludes, asks and requests. The grammar packs are always included.

# "Do not log passwords" is a change to passwords, so a negation names its verb.
negations:
  - (do not|don't|never|must not|should not|shouldn't|will not|won't|let's not) (touch|change|modify|alter|edit|deploy|migrate|release|publish|push|ship|refactor|rewrite|restart)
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

# "Don't deploy until the tests pass" still deploys.
hedges: [unless, until, till, before, if, no way, cannot, can't, impossible, hard to]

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

questions:
  - (what|why|how|which|who|whose|whether|wondering|curious)
  - (where|when) (is|are|was|were|do|does|did|can|should|will|would|in|exactly)
  - (is|are|was|were) (there|it|this|that|these|those|the|we|you|our|my|any|all)
  - (does|did|has) (it|this|that|the|our|my|anyone|anything)
  - (do|did|have|should) (we|i|you)
  - (any idea|any thoughts|i wonder|do you know|can i|am i)
  - (i'm|i am) (curious|confused|not sure)
  - (pros and cons|any reason|how come)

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

wishes:
  - (should|must|need to|have to|ought to|(is|are) to be|want|i need|we need|todo)
  - has to

reports:
  - (is|was|are|were|has|failed|broke|keeps|seems|looks|went|takes|took|error|pass)

fillers:
  - (the|a|an|any|our|my|your|its|ok|okay|yes|yeah|great|thanks|hey|hi|so|now|first|next|finally|quickly|briefly|actually|maybe|we|you|i|also)
  - (asap|today|tonight|right now|right away|immediately|oh)
  - if (so|yes|not|needed|necessary|it is|it does|it did|it has|they are)

prepositions:
  - (for|with|after|when|while|during|about|that|which|where|as|by|via)
  - (to|on|in|into|onto|against|from) (prod|production)
joiners: [or, nor]
conjunctions: [and, plus, as well as, along with]
turns:
  - (but|then|just|only|instead|however|afterwards|after that|before you|while you're at it|and also|so that|because)
  - (do not|don't) forget (to|)

falseFriends:
  - (read|write|append|view|admin|http) only
  - just in time
  - what if (scenario|analysis)

T3:
  levels:
    - (tier|level|grade|as|as a|this is|this is a|it's|it's a|(raise|escalate|bump) (it |this |)to) t3
    - (t3 (task|review|process|change)|tier 3 (task|review|change))
    - (treat|handle|grade) (this|it) as (high risk|critical|the highest tier|top tier)
    - (highest|top|strictest|heaviest) (tier|level of) review
    - (use|at) the (highest|strictest|heaviest) (tier|review|review level)
    - (treat|handle|grade|run) (this|it) as (a |)(tier|level) 3
    - (mark|tag|label|call|make|consider|rate) (this|it) t3
T2:
  levels:
    - (tier|level|grade|as|as a|this is|this is a|it's|it's a|(raise|escalate|bump) (it |this |)to) t2
    - (t2 (task|review|process|change)|tier 2 (task|review|change))
    - (treat|handle|grade) (this|it) as tier 2
    - (needs|get|with|require) an independent review
    - (mark|tag|label|call|make|consider|rate) (this|it) t2
T1:
  levels:
    - (tier|level|grade|as|as a) t1
