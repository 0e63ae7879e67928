package bwrap

// Obstacle is why this machine cannot start a sandbox, and what to do about it.
type Obstacle struct {
	Cause   Cause  `json:"cause"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

func (o *Obstacle) Error() string { return o.Message + "\n" + o.Fix }

// Cause is a kind of [Obstacle].
type Cause string

// The values of [Obstacle.Cause].
const (
	OtherSystem    Cause = "other-system"    // not Linux, or a processor for which there is no filter
	NoBubblewrap   Cause = "no-bubblewrap"   // PATH has none that is safe to run
	OldBubblewrap  Cause = "old-bubblewrap"  // it lacks an option
	AppArmor       Cause = "apparmor"        // AppArmor keeps user namespaces from it
	NamespacesOff  Cause = "namespaces-off"  // a sysctl turns user namespaces off
	InContainer    Cause = "container"       // a container's defaults forbid them
	UnknownFailure Cause = "unknown-failure" // the message quotes what went wrong
)

const useDocker = "A Docker sandbox can hold an agent instead: see docs/sandboxes.md."
