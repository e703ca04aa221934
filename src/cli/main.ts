import { realpathSync } from "node:fs";

const args = process.argv.slice(2);
const [command, subcommand = "help"] = args.filter(
  (word, at) => !word.startsWith("-") && !/^--(db|url|by)$/.test(args[at - 1] ?? ""),
);
const wantsHelp = subcommand === "help" || args.includes("--help") || args.includes("-h");

// A hook runs twice for every tool call, so it loads no other command.
if (command === "hook" && !wantsHelp && subcommand !== "install" && subcommand !== "uninstall") {
  import("../adapters/hook/start.js")
    .then(({ startHook }) => startHook(args, realpathSync(process.argv[1] ?? "")))
    .catch((error: unknown) => {
      // Any other exit code would let the tool run.
      process.stderr.write(`Rungs could not start, so the tool did NOT run. ${error}\n`);
      process.exit(2);
    });
} else {
  void import("./run.js").then(({ runCommand }) => runCommand());
}
