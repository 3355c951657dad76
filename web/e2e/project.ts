import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const penstock = fileURLToPath(new URL("../../bin/penstock", import.meta.url));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("PENSTOCK_")));

/** A temporary project, and its own server. */
export class Project {
  folder = mkdtempSync(join(tmpdir(), "penstock-e2e-"));
  server;
  link;

  constructor() {
    this.write({ "penstock.yaml": "name: shop\n" });
  }

  /** Each file appears whole, so that the server never sees half of one. */
  write(files) {
    for (const [path, text] of Object.entries(files)) {
      const [staged, file] = [join(this.folder, ".staged"), join(this.folder, path)];
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(staged, text);
      renameSync(staged, file);
    }
  }

  read(path) {
    const file = join(this.folder, path);
    return existsSync(file) ? readFileSync(file, "utf8") : undefined;
  }

  remove(path) {
    rmSync(join(this.folder, path));
  }

  command(...args) {
    return execFileSync(penstock, args, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe" });
  }

  /** Puts the project in git, and gives the commit's short name. */
  commit() {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Begin"]]) git(...args);
    return git("rev-parse", "HEAD").slice(0, 7);
  }

  /** Starts the server, and gives the link that it prints. */
  async serve(command = ["serve"]) {
    this.server = spawn(penstock, [...command, "--addr", "127.0.0.1:0", "--no-open"], { cwd: this.folder, env });
    let printed = "";
    this.link = await new Promise((resolve, reject) => {
      this.server.stderr.on("data", (chunk) => {
        printed += chunk;
        const link = /(http:\S+)\s/.exec(printed)?.[1];
        if (link) resolve(new URL(link));
      });
      this.server.on("error", reject).on("exit", () => reject(new Error(`penstock serve ended: ${printed}`)));
    });
    return this.link;
  }

  /** The ids of the processes that the server has started. */
  workers() {
    return execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" })
      .split("\n")
      .map((line) => line.trim().split(/\s+/).map(Number))
      .flatMap(([id, parent]) => (parent === this.server.pid ? [id] : []));
  }

  async stop() {
    if (this.server?.kill("SIGINT")) await once(this.server, "exit");
  }

  async close() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
