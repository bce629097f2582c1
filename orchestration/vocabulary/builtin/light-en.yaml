# Small, local, easily undone.
light:
  - (typo|spelling|misspelling|grammar|wording|punctuation|capitalization|phrasing|copywriting|proofread|reword|rephrase)
  - (swagger|openapi spec|open api spec|pact|docs|doc|documentation|readme|changelog|release notes|guide|tutorial|faq|runbook|wiki|docstring|javadoc|jsdoc|godoc|diagram|screenshot|(status|build|coverage) badge|markdown file|md|contributing|instructions)
  - (comment|code comment|a blog|blog (post|entry)|article|newsletter|slides|lesson|announcement|glossary|broken link|dead link)
  - (css|scss|style|stylesheet|font|background color|width|height|color|colour|padding|margin|spacing|alignment|typography|icon|logo|favicon|emoji|animation|border|hover|z index)
  - (tooltip|placeholder text|caption|heading|translation|(help|button|label|link|hint|footer|error|banner|alt) text|(error|log|warning|success|help) message|the copy|(update|email|template|marketing) copy|copy (change|edit))
  - (test|unit test|e2e|test (case|coverage|suite)|fixture|mock|flaky|storybook|pytest|jest|vitest|playwright|cypress)
  - (lint|linter|eslint|prettier|rubocop|clippy|flake8|ruff|gofmt|formatting|whitespace|indentation|type (hint|annotation)|gitignore|editorconfig)
  - (log (line|level|statement|output)|debug (log|output|print)|console log|logging|unused (import|variable|code|function)|dead code|variable)
  - (clarify|comment out|png|jpg|svg|gif)
  - (dev (requirements|dependency)|requirements txt|deps|dependency (update|upgrade|bump|version)|digest to|dependabot|renovate|lockfile|lock file|bump)
  - (readability|code style|code smell|sonarqube|sonarcloud|codacy|code quality|naming|issue template|pr template|robots txt)
  - (box shadow|drop shadow|gradient|background image|border radius|opacity)
  - (paragraph|sentence|photo|guidance|page title|copyright|tagline|headline)
  - (cursor rule|agents md|claude md|todo comment|(implementation|design|project|test) plan|design doc|adr|prd|(info|debug) message|console (warn|error)|static import|import order|deprecation warning|type (check|error|declaration)|mypy|pylint|stylelint|hadolint|checkstyle|codecov|pre commit|go fmt|rustfmt)
  - (document (the|how|our|why|all)|mentions of|(error|warn|info|debug) level|warnings about)
  - (date|time|number) format
  - (roadmap|community (page|section))
  - (erd|indent|help link)
  - (handbook|write up|leaflet|full stop|(operations|ops|user|reference|training) manual|(policy|design|requirements|word) document)
  - (hyphen|underscore|comma|apostrophe|semicolon|(repeated|missing|extra|duplicated) word|(right|left) align|(clearer|better|shorter) (title|name))

minor:
  - (fix|bug|bugfix|minor|small|tiny|slight|slightly|little|trivial|nit|tweak|missing|wrong|incorrect|broken|chore|cleanup|clean up|tidy|polish|unused|rename|revert)
  - (dependency|warning|example|license|link|label|title|note|default value|null check|ci|github actions|makefile|version|constant|tag|manifest|param|parameter|argument|attribute|property|helper|flag|config|setting|entry|template|script|directory|folder|line|details|plan|to v1.0|from v1.0)
  - (v1.0 v1.0|workaround|method|function|assertion|description|tip|env var|timestamp)
  - (redundant|unnecessary|obsolete|outdated|pin)
  - (log|avoid|prevent|mention|contrast)
  - (mismatch|crash|panic|overflow|regression|off by one|not working|does not work|doesn't work|no longer|unable to|cannot|cant|undefined|null|nil|duplicate|fallback|edge case|wider|narrower|bigger|smaller|wrap)
  - (file name|filename|aria|nvmrc|npmrc|dockerignore|placeholder)
  - (url|types|rule)

surfaces:
  - (button|page|screen|modal|dialog|popup|banner|navbar|sidebar|footer|dropdown|checkbox|layout|ui|frontend|toast|spinner|menu|grid|section)
  - (tab|chart legend|widget|selector)

T1:
  acts:
    - (adjust|update|change|edit|remove|correct|restyle)
    - (mend|repair|refresh|recolour|recolor|centre|shorten)
  subjects:
    - (configuration|text|copy|image|header|timeout)
    - blog
    - (swap|bold|straighten|widen|narrow|picture|red|blue|grey|gray)
falseFriends:
  - (test|testing) (environment|env|account|mode)
  - (with|including) (tests|docs|documentation|unit tests)
  - ((env|environment) variable|a b test|ab test|penetration test|margin (call|trading)|cross border)
  - mock mode
  - (during testing|tests (pass|are green|go green)|after testing)
