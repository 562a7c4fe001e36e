// Passes OpenCode's events to `vaultctl hook`. installed-by: vaultd
import { spawnSync } from "node:child_process"

const [program, ...words] = HOOK_WORDS
const guarded = GUARD_IS_ON

// A hook that fails has nothing to say: it must never stop the agent.
function ask(event) {
  try {
    const { stdout } = spawnSync(program, words, { input: JSON.stringify(event), timeout: 10_000 })
    return JSON.parse(stdout).hookSpecificOutput
  } catch {
    return {}
  }
}

export const Vaultd = async ({ directory: cwd }) => {
  const briefings = new Map()
  return {
    "experimental.chat.system.transform": async ({ sessionID: session_id }, { system }) => {
      if (!briefings.has(session_id)) {
        briefings.set(session_id, ask({ hook_event_name: "SessionStart", session_id, cwd }).additionalContext)
      }
      if (briefings.get(session_id)) system.push(briefings.get(session_id))
    },
    "tool.execute.before": async ({ tool: tool_name }, { args: tool_input }) => {
      if (!guarded) return
      const { permissionDecisionReason: refusal } = ask({ hook_event_name: "PreToolUse", cwd, tool_name, tool_input })
      if (refusal) throw new Error(refusal)
    },
    "tool.execute.after": async ({ sessionID: session_id }, result) => {
      if (!result.metadata?.exit) return
      const { additionalContext: lesson } = ask({ hook_event_name: "PostToolUseFailure", session_id, cwd, error: result.output })
      if (lesson) result.output += `\n\n${lesson}`
    },
  }
}
