// Reports each test of Node's runner in the form of Vitest's JSON, so that one reader serves both.
export default async function* report(events) {
  const assertionResults = [];
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const error = data.details.error;
    if (data.skip || data.todo) assertionResults.push({ status: "skipped" });
    else if (!error) data.details.type === "suite" || assertionResults.push({ status: "passed" });
    else if (error.failureType !== "subtestsFailed") {
      const thrown = error.failureType === "hookFailed" ? null : error.cause?.stack;
      assertionResults.push({ status: "failed", failureMessages: [thrown ?? `Error: ${error.message}`] });
    }
  }
  yield JSON.stringify({ testResults: [{ assertionResults }] });
}
