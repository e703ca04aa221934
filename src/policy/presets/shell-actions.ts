import { GIT_HEAD, items, OF_RUNGS, RUN_BY_OTHERS, SECRETS } from "./guarded-files.js";

const naming = (files: string[]): string => items(files.map((file) => `* ${file} *`));

/** The preset's actions over a shell tool. They use the anchors of its file actions. */
export function shellActions(tools: string): string {
  return `
      # Each command of a shell line goes to the first action below that names it, and the strictest verdict wins.
      rungs.shell:
        <<: *denied
        tools: &shell ${tools}
        commands:
          - "rungs|rungs@* *"
          - "npm|npx|pnpm|pnpx|yarn|bun|bunx * rungs|rungs@* *"
          ${naming(OF_RUNGS)}
          - "* **/dist/rungs.js *"
          - "!echo|printf|ls|test|[ *" # these open no file
          - "!find . * -prune|-not|! *" # a search that leaves them out

      shell.secrets:
        <<: *asked
        tools: *shell
        commands:
          ${naming(SECRETS)}
          - "env|printenv *"
          - "jq * env|env.*|$ENV* *"
          - "!cat **/.env.example"
          - "!git add **/.env.example"
          - "!echo|printf|ls|test|[ *"

      shell.destructive:
        <<: *asked
        tools: *shell
        commands:
          - "rm|rmdir|unlink|shred|truncate|dd|mkfs*|wipefs|kill|killall|pkill|shutdown|reboot *"
          - "sudo|doas|su|chown|chmod|crontab|systemctl|launchctl *"
          - "find * -delete *"
          - "git reset|clean|rebase|rm|filter-branch|update-ref|gc *"
          - "git stash drop|clear *"
          - "git branch|tag -d|-D|--delete *"

      shell.publish:
        <<: *asked
        tools: *shell
        commands:
          - "git push *"
          - "npm|pnpm|yarn|cargo publish|unpublish *"
          - "gh|docker|kubectl|helm|terraform|aws|gcloud|az *"

      shell.network:
        <<: *asked
        tools: *shell
        commands: ["curl|wget|ssh|scp|sftp|rsync|nc *", "git fetch|pull|clone *"]

      shell.install: # an install runs code that strangers wrote
        <<: *asked
        tools: *shell
        commands:
          - "npm|pnpm|yarn|bun install|i|ci|add|update|uninstall|remove *"
          - "pip|pip3|pipx|uv|poetry|cargo|go|gem|bundle|brew|apt|apt-get install|add|get|sync|pip *"

      shell.read_elsewhere:
        <<: *earned
        tools: *shell
        effect: read
        commands: ["ls|cat|head|tail|wc|stat|df|test|[|< * <outside> *"]

      shell.elsewhere: # anything else that names a file outside the project
        <<: *asked
        tools: *shell
        commands: ["* <outside> *", "!echo|printf|tr *"]

      shell.read:
        <<: *free
        tools: *shell
        commands:
          - "ls|cat|head|tail|wc|stat|du|df|diff|cmp|comm|cut|tr|nl|tac|paste|column|jq|sha256sum|shasum|md5sum *"
          - "cd|pwd|echo|printf|true|false|:|test|[|read|exit|break|continue|sleep|seq|basename|dirname|realpath|readlink *"
          - "which|type|whoami|id|uname *"
          - "command -v *"
          - "node|npm|pnpm|yarn|python|python3|git|cargo|rustc --version"
          - "node|npm|pnpm|yarn -v"
          - "npm ls|list"
          - "npm ls|list ?"
          - "set -e|-u|-x|-eu|-eux"
          - "set -o|-eo|-euo pipefail"
          - "date"
          - "date -u|+*"
          - "uniq"
          - "uniq -c|-d|-u|-i"
          - "sort|tree|file *"
          - "!sort * -*o*|-*T*|--t* *"
          - "!tree * -*o*|-*R* *"
          - "!file * -*C*|--c* *"
          - "sed -n <number>p|<number>,<number>p|<number>,$p *"
          - "!sed -n ? * -* *"

      shell.search:
        <<: *free
        tools: *shell
        commands:
          - "grep|egrep|fgrep|rg|find *"
          - "!rg * --pre|--pre=*|--hostname-bin* *"
          - "!find * -delete|-fprint*|-fls *"

      git.read:
        <<: *free
        tools: *shell
        commands:
          - "git status|log|diff|show|blame|shortlog|describe|grep|ls-files|ls-tree|rev-parse|rev-list|merge-base *"
          - "git check-ignore|cat-file|show-ref *"
          - "git --no-pager status|log|diff|show|blame *"
          - "git -C ? status|log|diff|show|rev-parse|ls-files *"
          - "git branch|tag|remote|reflog"
          - "git branch -a|-r|-v|-vv|--all|--list|--show-current"
          - "git branch|tag -l|--list|--contains|--merged ?"
          - "git branch -a|-r --contains|--merged ?"
          - "git tag -l|--list"
          - "git reflog -<number>"
          - "git remote -v"
          - "git remote get-url ?"
          - "git stash show *"
          - "git stash|worktree list"
          - "git config --get ?"
          - "git config user.name|user.email"
          - "!git * --ou*|--ext* *"
          - "!git grep * -*O*|--op* *"

      git.local:
        <<: *earned
        tools: *shell
        commands:
          - "git add|commit *"
          - "git branch ?"
          - "git switch|checkout -c|-b ?"
          - "!git branch -*"
          - "!git add * -*f* *" # ignored files
          - "!git commit * --am*|--no-v*|-n*|-a*n*|-e*n*|-i*n*|-o*n*|-p*n*|-q*n*|-s*n*|-v*n*|-z*n* *" # --amend, --no-verify

      # Once freed, these run whatever the agent has written into a test, a script or package.json.
      tests.run:
        <<: *earned
        tools: *shell
        commands:
          - "npm|pnpm|yarn|bun test *"
          - "npm|pnpm|yarn|bun run test|test:* *"
          - "npm run -s|--silent test|test:* *"
          - "pnpm -r test *"
          - "pnpm --filter|-F ? test *"
          - "npx|pnpm|yarn vitest|jest|mocha *"
          - "pnpm exec vitest|jest|mocha *"
          - "**/node_modules/.bin/vitest|**/node_modules/.bin/jest *"
          - "vitest|jest|mocha|pytest *"
          - "python|python3 -m pytest|unittest *"
          - "uv|poetry run pytest *"
          - "cargo|go test *"
          - "make test|check"
          - "make -j<number> test|check"
          - "PYTHONPATH=.|PYTHONPATH=src"
          - "node --test *"
          - "!node --test * -* *"
          # Options that run another program or empty a folder. npm reads any number of dashes.
          - &runs-another "!* -scr*|--scr*|---*|-*node-o*|-*userc*|-*globalc*|--config.*|-exec*|--exec*|-*toolexec*|-*vettool*|*-extld* *"
          - &empties "!* *--basetemp*|--coverage*Directory*|--coverage-dir*|--emptyOutDir* *"
          - &plants "!? * ${RUN_BY_OTHERS} *"
          - "!cargo * --config*|-Z* *"

      build.run:
        <<: *earned
        tools: *shell
        commands:
          - "npm|pnpm|yarn|bun run build|build:*|lint|lint:*|typecheck|type-check|check|format|format:* *"
          - "npm run -s|--silent build|lint|typecheck *"
          - "pnpm -r build|lint|typecheck *"
          - "pnpm --filter|-F ? build|lint|typecheck *"
          - "pnpm|yarn build|lint|typecheck *"
          - "npx|pnpm|yarn tsc|eslint|prettier|biome *"
          - "pnpm exec tsc|eslint|prettier|biome *"
          - "**/node_modules/.bin/tsc|**/node_modules/.bin/eslint *"
          - "tsc|eslint|prettier|biome|mypy|gofmt *"
          - "python|python3 -m mypy *"
          - "uv|poetry run mypy *"
          - "uv|poetry run ruff check|format *"
          - "ruff check|format *"
          - "cargo build|check|clippy|fmt *"
          - "go build|vet|fmt *"
          - "make"
          - "make all|build|lint"
          - *runs-another
          - *empties
          - *plants
          - "!cargo * --config*|-Z* *"

      shell.write: # "> FILE" is any redirection that writes
        <<: *earned
        tools: *shell
        commands:
          - ">|tee|touch|mkdir *"
          - *plants
          - "!* ${GIT_HEAD} *"

      shell.move: # these can replace any file, the hook settings included, and a link can lead anywhere
        <<: *asked
        tools: *shell
        commands: ["mv|cp|ln|tar|unzip *", "git mv|checkout|switch|stash|restore|merge|cherry-pick|apply *"]
`;
}
