version: "2"

run:
  tests: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sauerworld/sauerworld]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - fatcontext
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - gomoddirectives
    - gosec
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - sqlclosecheck
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    # Imports run one way: app → master, lobby, portal → command → presence → ops → account, stats, league → store → model.
    # Tests may import upwards, to put a package to work among the real others.
    depguard:
      rules:
        logging:
          deny:
            - { pkg: "log$", desc: use log/slog }
        fiber:
          files: ["!**/portal/**"]
          deny:
            - { pkg: github.com/gofiber, desc: Fiber stops at portal }
            - { pkg: github.com/valyala/fasthttp, desc: Fiber stops at portal }
        gorm:
          files: ["!**/internal/store/**"]
          deny:
            - { pkg: gorm.io, desc: GORM stops at store }
        product:
          files: ["!$test", "!**/internal/testenv/**", "!**/*test/*.go"]
          deny:
            - { pkg: math/big, desc: "it is slow and not constant-time: for tests only" }
            - { pkg: github.com/sauerworld/sauerworld/internal/testenv, desc: for tests only }
        model:
          files: ["**/internal/model/**", "**/internal/rating/**", "**/internal/enet/**", "**/internal/retry/**", "**/internal/view/**", "**/master/record/**", "**/auth/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - golang.org/x
            - github.com/sauerworld/sauerworld/auth/internal
            - github.com/sauerworld/sauerworld/internal/bracket
            - github.com/sauerworld/sauerworld/internal/model
            - github.com/sauerworld/sauerworld/internal/story
            - github.com/sauerworld/sauerworld/internal/summary
            - github.com/sauerworld/sauerworld/internal/tournament
            - github.com/sauerworld/sauerworld/master/record
        without-database:
          files: ["**/internal/bracket/**", "**/internal/pickup/**", "**/internal/tournament/**", "**/internal/judge/**", "**/internal/story/**", "**/internal/summary/**", "**/internal/secret/**", "**/internal/cubescript/**", "!$test"]
          deny:
            - { pkg: github.com/sauerworld/sauerworld/internal/store, desc: "these are pure: they work on what they are given" }
        below-services:
          files:
            - "**/internal/store/**"
            - "**/internal/cube/**"
            - "**/internal/cubescript/**"
            - "**/internal/judge/**"
            - "**/internal/limit/**"
            - "**/internal/secret/**"
            - "**/internal/story/**"
            - "**/internal/summary/**"
            - "**/templates/**"
            - "!$test"
          deny:
            - { pkg: github.com/sauerworld/sauerworld/internal/account, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/command, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/league, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/mastercfg, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/ops, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/presence, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/publiclog, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/stats, desc: imports run one way }
        below-ops:
          files: ["**/internal/account/**", "**/internal/league/**", "**/internal/mastercfg/**", "**/internal/publiclog/**", "**/internal/stats/**",
            "**/internal/history/**", "**/internal/matchcsv/**", "**/internal/referee/**", "**/internal/webhook/**", "!$test"]
          deny:
            - { pkg: github.com/sauerworld/sauerworld/internal/command, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/ops, desc: imports run one way }
            - { pkg: github.com/sauerworld/sauerworld/internal/presence, desc: imports run one way }
        ops:
          files: ["**/internal/ops/**", "!$test"]
          deny:
            - { pkg: github.com/sauerworld/sauerworld/internal/cubescript, desc: operations know no console }
        master:
          files: ["**/master/**", "!$test"]
          deny:
            - { pkg: github.com/sauerworld/sauerworld/internal/ops, desc: nothing sent on a server's link can administer anything }
        below-roles:
          files: ["**/internal/**", "**/templates/**", "!**/internal/app/**", "!**/internal/testenv/**", "!**/internal/load/**", "!**/internal/conformance/**", "!$test"]
          deny:
            - { pkg: "github.com/sauerworld/sauerworld/master$", desc: imports run one way }
            - { pkg: "github.com/sauerworld/sauerworld/lobby$", desc: imports run one way }
            - { pkg: "github.com/sauerworld/sauerworld/portal$", desc: imports run one way }
        roles:
          files: ["**/master/*.go", "**/master/wire/**", "**/master/client/**", "**/lobby/*.go", "**/portal/*.go", "!$test"]
          deny:
            - { pkg: "github.com/sauerworld/sauerworld/master$", desc: roles share only the database }
            - { pkg: "github.com/sauerworld/sauerworld/lobby$", desc: roles share only the database }
            - { pkg: "github.com/sauerworld/sauerworld/portal$", desc: roles share only the database }
        app:
          files: ["!**/main.go", "!$test"]
          deny:
            - { pkg: github.com/sauerworld/sauerworld/internal/app, desc: only main imports app }

    gocognit:
      min-complexity: 30
    gosec:
      excludes:
        - G104 # errcheck's job
        - G115 # the game's encodings narrow integers by design
        - G304 # files are named by whoever runs the program
        - G404 # secrets come from crypto/rand; jitter and simulations need not
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # Tests start programs, write scratch files and hold made-up keys.
      - path: (_test\.go|internal/testenv/|test/)
        linters: [gosec]
      # A function literal handed to a runner is the test itself, not a helper.
      - linters: [thelper]
        source: 'func\((t \*testing\.T|b \*testing\.B)'
