// This file is temporary: it keeps old names compiling until their uses are rewritten.

package hostpath

import "github.com/remit/remit/internal/hostpath"

type FileID = hostpath.FileID
type Mounts = hostpath.Mounts
type Map = hostpath.Map
type Place = hostpath.Place
type Resolver = hostpath.Resolver

const MaxWalked = hostpath.MaxWalked

var Blocked = hostpath.Blocked
var HardLinked = hostpath.HardLinked
var WalkHardLinks = hostpath.WalkHardLinks
var Canon = hostpath.Canon
var Contains = hostpath.Contains
var ContainsSlashed = hostpath.ContainsSlashed
var ReadMounts = hostpath.ReadMounts
var ParseMap = hostpath.ParseMap
