# METADATA
# description: A worker does not publish its commits. This stops a mistake, and not a worker that hides the command.
package custom.call.no_push

deny contains {
	"code": "custom.no_push",
	"message": "workers do not push",
	"fix": "Leave your commits in the checkout, and name them on your card.",
} if {
	regex.match(`\bgit\b[^;&|]*\spush\b`, input.call.command)
}
