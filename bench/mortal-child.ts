import { workUntil } from "./mortal-job.js";

const [folder = "", boundary] = process.argv.slice(2);
await workUntil(folder, Number(boundary), () => {
  process.kill(process.pid, "SIGKILL");
  throw new Error("SIGKILL did not end the process.");
});
