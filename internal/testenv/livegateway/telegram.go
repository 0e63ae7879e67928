package livegateway

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"
	"time"
)

// TelegramUser is the id of the one person who writes to the bot, and of their chat.
const TelegramUser = "4711"

// Telegram is a mock of the Bot API, which OpenClaw's own channel talks to.
type Telegram struct {
	mu      sync.Mutex
	updates []Object
	sent    []string
}

// AddTelegram gives an agent the channel's direct messages. The Gateway needs [Options.Services].
func (g *Gateway) AddTelegram(t testing.TB, agent string) *Telegram {
	t.Helper()
	bot := &Telegram{}
	g.Model.routes.HandleFunc("/telegram/", bot.serve)
	g.Set(t, "channels.telegram", Object{
		"enabled": true, "botToken": "1:mock", "apiRoot": fmt.Sprintf("http://127.0.0.1:%d/telegram", modelPort),
		"dmPolicy": "allowlist", "allowFrom": []string{TelegramUser},
	})
	g.Set(t, "plugins.entries.telegram.enabled", true)
	g.Set(t, "session.dmScope", "per-channel-peer")
	g.Set(t, "bindings", []Object{{"agentId": agent, "match": Object{"channel": "telegram"}}})
	return bot
}

// Write sends the bot a message.
func (b *Telegram) Write(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	id := len(b.updates) + 1
	b.updates = append(b.updates, Object{"update_id": id, "message": telegramMessage(id, text)})
}

// Got reports whether the bot has sent a message or a file that holds this text.
func (b *Telegram) Got(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Contains(strings.Join(b.sent, "\n"), text)
}

func telegramMessage(id int, text string) Object {
	user := json.Number(TelegramUser)
	return Object{
		"message_id": id, "date": time.Now().Unix(), "text": text,
		"chat": Object{"id": user, "type": "private"}, "from": Object{"id": user, "is_bot": false, "first_name": "Ann"},
	}
}

func (b *Telegram) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a request that was cut short gets an answer that nobody reads
	answer := Object{"ok": true, "result": true}
	switch method := path.Base(r.URL.Path); {
	case method == "getMe":
		answer["result"] = Object{"id": 1, "is_bot": true, "first_name": "Mock", "username": "mock_bot"}
	case method == "getUpdates":
		time.Sleep(200 * time.Millisecond) // the Gateway asks again at once
		answer["result"] = b.updatesFor(body)
	case strings.HasPrefix(method, "send"):
		answer["result"] = telegramMessage(b.keep(body), "")
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(answer))
}

func (b *Telegram) updatesFor(request []byte) []Object {
	var asked struct{ Offset int }
	_ = json.Unmarshal(request, &asked) // with no offset, it gets all
	b.mu.Lock()
	defer b.mu.Unlock()
	seen := min(max(asked.Offset-1, 0), len(b.updates))
	return append([]Object{}, b.updates[seen:]...)
}

// keep gives the id of what was sent.
func (b *Telegram) keep(body []byte) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sent = append(b.sent, string(body))
	return 1000 + len(b.sent)
}
