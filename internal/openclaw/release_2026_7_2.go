package openclaw

import "strings"

var release20260702 = Release{
	Version:      "2026.7.2-beta.2",
	DefaultModel: "openai/gpt-5.6-sol",
	Backends:     []string{"docker"},

	schemaVersion:     3,
	maxSpawnDepth:     1,
	sessionVisibility: "tree",
	sessionTable:      "session_entries",
	modelAliases: map[string]string{
		"anthropic/claude-opus-4-8": "opus", "anthropic/claude-sonnet-5": "sonnet",
		"openai/gpt-5.4": "gpt", "openai/gpt-5.4-mini": "gpt-mini", "openai/gpt-5.4-nano": "gpt-nano",
		"google/gemini-3.1-pro-preview": "gemini", "google/gemini-3-flash-preview": "gemini-flash",
		"google/gemini-3.1-flash-lite": "gemini-flash-lite",
	},

	Recipe: Recipe{
		CreateArgsEpoch:    "2026-07-10-init",
		MountFormatVersion: 3,
		SecretEnvNames: strings.Fields(`
			AWS_SECRET_ACCESS_KEY AWS_SECRET_KEY AZURE_SPEECH_KEY AZURE_SPEECH_REGION SPEECH_KEY
			SPEECH_REGION FAL_KEY MINIMAX_CODE_PLAN_KEY VOLCENGINE_TTS_APPID`),
	},
	Tools: ToolCatalog{
		Aliases: map[string]string{"bash": "exec", "apply-patch": "apply_patch"},
		Groups: map[string][]string{
			"group:openclaw": strings.Fields(`
				code_execution web_search web_fetch x_search memory_search memory_get sessions
				sessions_list sessions_history sessions_search sessions_send sessions_spawn
				sessions_yield subagents session_status spawn_task dismiss_task browser screen terminal
				message heartbeat_respond cron gateway nodes computer agents_list get_goal create_goal
				update_goal update_plan skill_workshop image image_generate music_generate
				video_generate tts`),
			"group:fs":      strings.Fields("read write edit apply_patch"),
			"group:runtime": strings.Fields("exec process code_execution"),
			"group:web":     strings.Fields("web_search web_fetch x_search"),
			"group:memory":  strings.Fields("memory_search memory_get"),
			"group:sessions": strings.Fields(`
				sessions sessions_list sessions_history sessions_search sessions_send sessions_spawn
				sessions_yield subagents session_status spawn_task dismiss_task`),
			"group:ui":         strings.Fields("browser screen terminal canvas"),
			"group:messaging":  strings.Fields("message"),
			"group:automation": strings.Fields("heartbeat_respond cron gateway"),
			"group:nodes":      strings.Fields("nodes computer"),
			"group:agents": strings.Fields(`
				agents_list get_goal create_goal update_goal update_plan skill_workshop`),
			"group:media": strings.Fields("image image_generate music_generate video_generate tts"),
		},
		Profiles: map[string][]string{
			"minimal": strings.Fields("session_status"),
			"coding": strings.Fields(`
				read write edit apply_patch exec process code_execution web_search web_fetch x_search
				memory_search memory_get sessions sessions_list sessions_history sessions_search
				sessions_send sessions_spawn sessions_yield subagents session_status spawn_task
				dismiss_task screen terminal cron get_goal create_goal update_goal update_plan
				skill_workshop image image_generate music_generate video_generate bundle-mcp`),
			"messaging": strings.Fields(`
				sessions sessions_list sessions_history sessions_search sessions_send session_status
				message bundle-mcp`),
			"full": strings.Fields("*"),
		},
		Confined: strings.Fields(`
			apply_patch edit exec image process read session_status sessions_history sessions_list
			sessions_search sessions_yield update_plan web_fetch web_search write`),
		Workboard: workboardTools,
		SandboxAllow: strings.Fields(`
			exec process read write edit apply_patch image sessions_list sessions_history
			sessions_search sessions_send sessions_spawn sessions_yield subagents session_status`),
		SandboxDeny: strings.Fields(`
			browser canvas computer nodes cron gateway feishu googlechat nostr msteams mattermost
			nextcloud-talk matrix raft line zalo clickclack zalouser sms synology-chat tlon discord
			imessage irc qqbot reef signal slack telegram twitch whatsapp`),
		ImageTool:    "image",
		SubagentDeny: strings.Fields("gateway agents_list session_status cron sessions_send"),
		LeafDeny: strings.Fields(`
			subagents sessions_list sessions_history sessions_search sessions_spawn`),
		LiftableDenial: true,
	},
}
