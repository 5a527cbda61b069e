// Calls the published OpenClaw package's own loaders, as the peer for comparisons and timings.
// Started by peer.py, and written for OpenClaw 2026.9.6. Prints one JSON value.
import fs from "node:fs";
import path from "node:path";

const [dist, command, ...args] = process.argv.slice(2);

// Bundle names carry a hash and exports are minified, so look a function up by its source name.
function locate(prefix, name) {
  for (const file of fs.readdirSync(dist).filter((f) => f.startsWith(prefix) && f.endsWith(".mjs"))) {
    const exports = fs.readFileSync(path.join(dist, file), "utf8").match(/^export \{.*\};$/m)?.[0] ?? "";
    const alias = exports.match(new RegExp(`[{,] ${name} as (\\w+)`))?.[1];
    if (alias) return async () => (await import(path.join(dist, file)))[alias];
  }
  throw new Error(`${name} not found in ${dist}`);
}
const median = (xs) => xs.toSorted((a, b) => a - b)[xs.length >> 1];
async function ms(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

const commands = {
  async fit(casesFile) {
    const fit = await locate("bootstrap-", "buildBootstrapContextFiles")();
    return JSON.parse(fs.readFileSync(casesFile, "utf8")).map(([name, [content, maxChars]]) =>
      fit([{ name, path: name, content, missing: false }], { maxChars, totalMaxChars: maxChars })[0].content);
  },

  async search(workspace, questionsFile) {
    const { MemoryIndexManager } = await import(path.join(dist, "extensions/memory-core/manager-runtime.js"));
    const openStore = await locate("plugin-state-store-", "createPluginStateKeyedStore")();
    const useStore = await locate("dreaming-state-", "configureMemoryCoreDreamingState")();
    useStore((options) => openStore("memory-core", options));
    const search = { provider: "none" };
    const cfg = { agents: { defaults: { workspace } }, memory: { search } };
    const index = await MemoryIndexManager.get({ cfg, agentId: "main" });
    const index_ms = await ms(() => index.sync({ reason: "cli", force: true }));
    const samples = [];
    for (const { query } of JSON.parse(fs.readFileSync(questionsFile, "utf8")))
      samples.push(await ms(() => index.search(query)));
    return { index_ms, query_ms: median(samples) };
  },

  async time(workspace, wantsPrompt) {
    const wanted = [
      locate("workspace-", "loadWorkspaceBootstrapFiles"),
      locate("bootstrap-", "buildBootstrapContextFiles"),
      locate("workspace-skill-prompt-", "buildSkillSnapshot"),
      locate("system-prompt-params-", "buildConfiguredAgentSystemPrompt"),
      locate("refresh-state-", "bumpSkillsSnapshotVersion"),
    ];
    let loaded;
    const import_ms = await ms(async () => (loaded = await Promise.all(wanted.map((load) => load()))));
    const [loadFiles, fit, loadSkills, render, invalidateSkills] = loaded;
    const many = 1e6; // lift the discovery caps so that both sides read every skill
    const limits = { maxCandidatesPerRoot: many, maxSkillsLoadedPerSource: many };
    const config = { plugins: { enabled: false }, skills: { limits } };
    let skills, prompt;
    const turn = async () => {
      const contextFiles = fit(await loadFiles(workspace), { maxChars: 20000, totalMaxChars: 150000 });
      prompt = render({ workspaceDir: workspace, contextFiles, skillsPrompt: skills.prompt, toolNames: ["read"] });
    };
    const session = async () => {
      skills = await loadSkills(workspace, { config });
      await turn();
    };
    const rescan = () => (invalidateSkills({ reason: "manual" }), session());
    const repeat = async (run, times) => {
      const samples = [];
      for (let i = 0; i < times; i++) samples.push(await ms(run));
      return median(samples);
    };
    const first_ms = await ms(session);
    if (wantsPrompt) return prompt;
    return {
      import_ms,
      first_ms,
      rescan_ms: await repeat(rescan, 7),
      session_ms: await repeat(session, 31),
      turn_ms: await repeat(turn, 301),
    };
  },
};
process.stdout.write(JSON.stringify(await commands[command](...args)) + "\n", () => process.exit(0));
