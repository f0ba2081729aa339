/** A real Spark master and two workers, all on loopback. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { vi } from "vitest";

const PREFIX = resolve(process.env.FEWDIM_SPARK_PREFIX ?? ".cache/spark");
const PYTHON = join(PREFIX, "bin", "python");

const SETTINGS = `
spark.master.rest.enabled false
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.driver.memory 512m
spark.executor.memory 512m
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1
spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1
`;

export const eventually = (check) => vi.waitUntil(check, { timeout: 170_000, interval: 100 });

export class Standalone {
  daemons = [];

  constructor(folder) {
    this.folder = folder;
    writeFileSync(join(folder, "spark-defaults.conf"), SETTINGS);
    const home = execFileSync(PYTHON, ["-c", "import pyspark; print(pyspark.__path__[0])"], { encoding: "utf8" });
    this.env = {
      ...process.env,
      PATH: join(PREFIX, "bin") + delimiter + process.env.PATH,
      JAVA_HOME: join(PREFIX, "lib", "jvm"),
      PYSPARK_PYTHON: PYTHON,
      SPARK_HOME: home.trim(),
      SPARK_CONF_DIR: folder,
      SPARK_LOCAL_DIRS: folder,
      SPARK_LOCAL_IP: "127.0.0.1",
      SPARK_DAEMON_MEMORY: "256m",
      SPARK_DAEMON_JAVA_OPTS: "-XX:TieredStopAtLevel=1",
    };
  }

  launch(name, args) {
    const ports = ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0"];
    const command = join(this.env.SPARK_HOME, "bin", "spark-class");
    // A group of its own lets `stop` reach the executors too.
    const child = spawn(command, [`org.apache.spark.deploy.${name}`, ...ports, ...args], {
      env: this.env,
      detached: true,
    });
    const daemon = { child, log: "", ended: once(child, "exit") };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (daemon.log += chunk));
    this.daemons.push(daemon);
    return daemon;
  }

  async start() {
    process.once("exit", this.kill);
    this.master = this.launch("master.Master", []);
    this.url = await eventually(() => this.master.log.match(/master at (spark:\/\/127\.0\.0\.1:\d+)/)?.[1]);
    for (const name of ["first", "second"]) {
      const work = join(this.folder, name);
      mkdirSync(work);
      this.launch("worker.Worker", ["--cores", "1", "--memory", "512m", "--work-dir", work, this.url]);
    }
    await eventually(() => this.master.log.match(/Registering worker/g)?.length === 2);
  }

  /** The executor above this process: its ancestor that one of these workers started. */
  executorOf(pid) {
    const parent = Number(execFileSync("ps", ["-o", "ppid=", "-p", String(pid)], { encoding: "utf8" }));
    if (!(parent > 1)) throw new Error("The task does not belong to this cluster");
    return this.daemons.some(({ child }) => child.pid === parent) ? pid : this.executorOf(parent);
  }

  kill = () => {
    for (const { child } of this.daemons) {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    }
  };

  async stop() {
    this.kill();
    await Promise.all(this.daemons.map(({ ended }) => ended));
  }
}
