package checkout

import "time"

// fileStamp is zero for a path that cannot be looked at. Its times are Unix nanoseconds.
type fileStamp struct {
	inode                   uint64
	size, modified, touched int64
	folder                  bool
}

// changedAt is when a file last changed, which a worker cannot set back as it can the time of modification.
func changedAt(path string) int64 { return stampOf(path).touched }

// Times are those of a file. One that the system does not keep is zero.
type Times struct {
	Born, Modified time.Time
	Touched        time.Time // which no program can set
}

// TimesOf follows no link at the path's end.
func TimesOf(path string) Times {
	at := func(nanoseconds int64) time.Time {
		if nanoseconds == 0 {
			return time.Time{}
		}
		return time.Unix(0, nanoseconds)
	}
	stamp := stampOf(path)
	return Times{at(bornAt(path)), at(stamp.modified), at(stamp.touched)}
}
