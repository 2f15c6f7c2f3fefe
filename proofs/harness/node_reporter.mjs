// Reports how each test of Node's runner ended.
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
  }
  yield JSON.stringify(endings);
}
