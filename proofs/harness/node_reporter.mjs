// Reports how each test of Node's runner ended. It writes as it goes, since the process is made to exit at the end.
import { writeFileSync } from "node:fs";

export default async function* report(events) {
  const endings = [];
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error } = data.details;
    if (data.skip || data.todo) endings.push({ skipped: true });
    else if (!error && data.details.type !== "suite") endings.push({});
    else if (error && error.failureType !== "subtestsFailed") {
      endings.push({ thrown: error.cause?.stack ?? error.message, outside: error.failureType === "hookFailed" });
    }
    writeFileSync("/tmp/report", JSON.stringify(endings));
  }
}
