package openclaw

import "strings"

var release20260906 = Release{
	Version:      "2026.9.6",
	DefaultModel: "openai/gpt-6-astra",
	KeyedRoster:  true,
	Backends:     []string{"docker", "podman"},

	schemaVersion:     18,
	maxSpawnDepth:     5,
	sessionVisibility: "all",
	sessionTable:      "session_nodes",
	qualifiesSessions: true,
	foldsBackend:      true,
	portableEnv:       true,
	workspaceInState:  true,
	modelAliases: map[string]string{
		"anthropic/claude-opus-5": "opus", "anthropic/claude-sonnet-5": "sonnet",
		"openai/gpt-5.4": "gpt", "openai/gpt-5.4-mini": "gpt-mini", "openai/gpt-5.4-nano": "gpt-nano",
		"google/gemini-3.1-pro-preview": "gemini", "google/gemini-3-flash-preview": "gemini-flash",
		"google/gemini-3.1-flash-lite": "gemini-flash-lite",
	},

	Recipe: Recipe{
		CreateArgsEpoch:    "2026-08-25-container-env-file",
		MountFormatVersion: 4,
		WorkspaceScoped:    true,
		SecretEnvNames: strings.Fields(`
			AWS_SECRET_ACCESS_KEY AWS_SECRET_KEY AZURE_SPEECH_KEY AZURE_SPEECH_REGION SPEECH_KEY
			SPEECH_REGION FAL_KEY MINIMAX_CODE_PLAN_KEY`),
	},
	Tools: ToolCatalog{
		Aliases: map[string]string{"bash": "exec", "apply-patch": "apply_patch", "cron": "automations"},
		Groups: map[string][]string{
			"group:openclaw": strings.Fields(`
				code_execution secrets web_search web_fetch x_search memory_search memory_get sessions
				sessions_list sessions_history sessions_search conversations_list conversations_send
				conversations_turn sessions_send sessions_spawn github_identity_status github_publish
				agents_wait sessions_yield subagents session_status suggest_task dismiss_task browser
				screen theme dashboard terminal portal show_widget message heartbeat_respond automations
				gateway plugins openclaw nodes computer mobile_ui agents_list get_goal create_goal
				update_goal progress_card ask_user skill_workshop view_image image_generate
				music_generate video_generate tts pdf`),
			"group:fs":      strings.Fields("ls read write edit apply_patch"),
			"group:runtime": strings.Fields("exec process code_execution secrets"),
			"group:web":     strings.Fields("web_search web_fetch x_search"),
			"group:memory":  strings.Fields("memory_search memory_get"),
			"group:sessions": strings.Fields(`
				sessions sessions_list sessions_history sessions_search conversations_list
				conversations_send conversations_turn sessions_send sessions_spawn
				github_identity_status github_publish agents_wait sessions_yield subagents
				session_status suggest_task dismiss_task`),
			"group:ui":         strings.Fields("browser screen theme dashboard terminal portal canvas show_widget"),
			"group:messaging":  strings.Fields("message"),
			"group:automation": strings.Fields("heartbeat_respond automations gateway plugins openclaw"),
			"group:nodes":      strings.Fields("nodes computer mobile_ui"),
			"group:agents": strings.Fields(`
				agents_list get_goal create_goal update_goal progress_card ask_user skill_workshop`),
			"group:media": strings.Fields("view_image image_generate music_generate video_generate tts pdf"),
		},
		Profiles: map[string][]string{
			"minimal": strings.Fields("session_status gateway"),
			"coding": strings.Fields(`
				ls read write edit apply_patch exec process code_execution secrets web_search web_fetch
				x_search memory_search memory_get sessions sessions_list sessions_history
				sessions_search conversations_list conversations_send conversations_turn sessions_send
				sessions_spawn github_identity_status github_publish agents_wait sessions_yield
				subagents session_status suggest_task dismiss_task screen theme dashboard terminal
				portal automations gateway plugins get_goal create_goal update_goal progress_card
				ask_user skill_workshop view_image image_generate music_generate video_generate
				bundle-mcp`),
			"messaging": strings.Fields(`
				secrets sessions sessions_list sessions_history sessions_search conversations_list
				conversations_send conversations_turn sessions_send sessions_spawn sessions_yield
				subagents session_status theme message gateway ask_user bundle-mcp`),
			"full": strings.Fields("*"),
		},
		Confined: strings.Fields(`
			apply_patch edit exec process progress_card read session_status sessions_history
			sessions_list sessions_search sessions_yield view_image web_fetch web_search write`),
		Workboard: workboardTools,
		SandboxAllow: strings.Fields(`
			exec process read ls write edit apply_patch view_image sessions_list sessions_history
			sessions_search sessions_send sessions_spawn sessions_yield subagents session_status`),
		SandboxDeny: strings.Fields(`
			browser canvas computer mobile_ui nodes automations gateway feishu googlechat nostr buzz
			msteams mattermost nextcloud-talk matrix raft a2a line zalo clickclack zalouser sms
			synology-chat tlon discord imessage irc reef signal slack telegram twitch whatsapp`),
		ImageTool: "view_image",
		SubagentDeny: strings.Fields(`
			gateway agents_list openclaw session_status progress_card automations message
			sessions_send conversations_list conversations_send conversations_turn`),
		LeafDeny: strings.Fields(`
			subagents sessions_list sessions_history sessions_search sessions_spawn`),
	},
}
