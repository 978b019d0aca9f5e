import { defineConfig } from "@playwright/test";

import { firefox, launchOptions } from "./browsers.js";

/** Firefox cannot be told to emulate these. */
const UNEMULATED = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { viewport: { width: 1366, height: 860 } },
  projects: [
    { name: "chromium", use: { launchOptions, reducedMotion: "reduce" } },
    // This channel drives an ordinary Firefox, over WebDriver BiDi.
    { name: "firefox", grep: /@main/, use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefox(), ...UNEMULATED } },
  ],
});
