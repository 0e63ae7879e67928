package checkout

import "time"

func changedAt(string) int64 { return 0 }

// ClockBase is of no use where no time of change is kept.
func ClockBase() time.Time { return time.Time{} }
