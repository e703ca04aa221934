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
          - "* <protected>|**/.rungs/**|**/rungs.db|**/rungs.db-wal|**/rungs.yaml|**/rungs.yml *"
          - "* **/.claude/**|**/.claude.json|**/.codex/**|**/.gemini/**|**/.mcp.json *"
          - "* **/node_modules/rungs/**|**/.bin/rungs|**/dist/rungs.js *"
          - "!echo|printf|ls|test|[ *" # these open no file
          - "!find . * -prune|-not|! *" # a search that leaves them out

      shell.secrets:
        <<: *asked
        tools: *shell
        commands:
          - "* **/.env|**/.env.local|**/.env.*.local|**/.env.dev*|**/.env.prod*|**/.env.staging|**/*.pem|**/*.key *"
          - "* **/.ssh/**|**/.aws/**|**/.gnupg/**|**/.kube/**|**/.docker/**|**/.config/**|**/.netrc|**/.npmrc *"
          - "* **/.git-credentials|**/proc/*/environ|**/etc/shadow *"
          - "env|printenv *"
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
          - "cd|pwd|echo|printf|true|false|:|test|[|read|exit|sleep|seq|basename|dirname|realpath|readlink *"
          - "which|type|whoami|id|uname *"
          - "command -v *"
          - "node|npm|pnpm|yarn|python|python3|git|cargo|rustc --version"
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
          - "git --no-pager status|log|diff|show|blame *"
          - "git -C ? status|log|diff|show *"
          - "git branch|tag|remote|reflog"
          - "git branch -a|-r|-v|-vv|--all|--list|--show-current"
          - "git remote -v"
          - "git stash|worktree list"
          - "git config --get ?"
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
          - "!git commit * --am* *"

      # Once freed, these run whatever the agent has written into a test, a script or package.json.
      tests.run:
        <<: *earned
        tools: *shell
        commands:
          - "npm|pnpm|yarn|bun test *"
          - "npm|pnpm|yarn|bun run test|test:* *"
          - "npx vitest|jest|mocha *"
          - "vitest|jest|mocha|pytest *"
          - "python|python3 -m pytest|unittest *"
          - "uv|poetry run pytest *"
          - "cargo|go test *"
          - "make test|check"
          - "node --test"
          - &runs-another "!* --scr*|--node-o*|--userc*|--globalc*|--config.*|--basetemp*|-exec*|--exec*|-*toolexec*|-*vettool* *"
          - "!cargo * --config*|-Z* *"

      build.run:
        <<: *earned
        tools: *shell
        commands:
          - "npm|pnpm|yarn|bun run build|lint|typecheck|check|format *"
          - "pnpm|yarn build|lint|typecheck *"
          - "npx tsc|eslint|prettier|biome *"
          - "tsc|eslint|prettier|biome|mypy *"
          - "ruff check|format *"
          - "cargo build|check|clippy|fmt *"
          - "go build|vet|fmt *"
          - "make"
          - "make all|build|lint"
          - *runs-another
          - "!cargo * --config*|-Z* *"

      shell.write: # "> FILE" is any redirection that writes
        <<: *earned
        tools: *shell
        commands:
          - ">|tee|touch|mkdir *"
          - "!* **/.git/**|**/.husky/**|**/.vscode/**|**/.envrc *" # other programs run what these hold

      shell.move: # these can replace any file, the hook settings included, and a link can lead anywhere
        <<: *asked
        tools: *shell
        commands: ["mv|cp|ln|tar|unzip *", "git mv|checkout|switch|stash|restore|merge|cherry-pick|apply *"]
`;
}
