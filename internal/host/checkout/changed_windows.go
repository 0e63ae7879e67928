package checkout

func changedAt(string) int64 { return 0 }
