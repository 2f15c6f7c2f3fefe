// Stands in place of the change's own settings, which could add set-up files, reporters and plugins.
export default {
  root: "/work/harness",
  cacheDir: "/tmp/vite",
  css: { postcss: {} },
  server: { fs: { strict: false } },
  test: {
    dir: "/work/tree",
    include: ["tercet-proof.test.*"],
    globals: true,
    testTimeout: 0,
    chaiConfig: { truncateThreshold: 0 },
  },
};
