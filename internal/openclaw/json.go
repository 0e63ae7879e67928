package openclaw

import jsonv1 "github.com/go-json-experiment/json/v1"

// LenientJSON is the dialect of the older encoding/json. It reads what other programs wrote, whose keys may repeat or
// differ in case and whose text may not be UTF-8, and it is that of remit's stored formats.
var LenientJSON = jsonv1.DefaultOptionsV1()
