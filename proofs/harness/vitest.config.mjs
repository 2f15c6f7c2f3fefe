// Stands in place of the change's own settings, which could add set-up files, reporters and plugins.
import { writeFileSync } from "node:fs";

// Vitest's own JSON leaves out the type and the place of an error in some versions.
function* endings(task) {
  const error = task.result?.errors?.[0];
  if (error) yield { thrown: error.stack ?? error.message, outside: Boolean(task.tasks) };
  else if (task.tasks) for (const child of task.tasks) yield* endings(child);
  else yield { skipped: task.result?.state !== "pass" };
}

function report(files, unhandled = []) {
  const stray = unhandled.map((error) => ({ thrown: error.stack ?? String(error.message) }));
  writeFileSync("/tmp/report", JSON.stringify([...files.flatMap((file) => [...endings(file)]), ...stray]));
}

export default {
  cacheDir: "/tmp/vite",
  css: { postcss: {} },
  server: { fs: { strict: false } },
  test: {
    dir: "/sandbox/tree",
    include: ["tercet-proof.test.*"],
    globals: true,
    testTimeout: 0,
    chaiConfig: { truncateThreshold: 0 },
    // The first is called up to version 3, and the second from then on.
    reporters: [{ onFinished: report, onTestRunEnd: (modules, errors) => report(modules.map(({ task }) => task), errors) }],
  },
};
