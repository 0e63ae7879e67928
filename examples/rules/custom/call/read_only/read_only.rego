# METADATA
# description: The worker of a card with the label read-only may look, and change nothing.
package custom.call.read_only

deny contains {
	"code": "custom.read_only",
	"message": sprintf("your card is read-only, so you may not use %s", [input.call.tool]),
	"fix": "Read what you need, and put your findings on your card.",
} if {
	"read-only" in input.began.labels
	input.call.class in {"shell", "write"}
}
