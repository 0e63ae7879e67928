// This file is temporary: it keeps old names compiling until their uses are rewritten.

package fileowner

import "github.com/remit/remit/internal/fileowner"

var Give = fileowner.Give
var Mkdir = fileowner.Mkdir
var MkdirAll = fileowner.MkdirAll
var GiveBack = fileowner.GiveBack
var IDs = fileowner.IDs
var RunAs = fileowner.RunAs
var ErrSwept = fileowner.ErrSwept
var CreateFile = fileowner.CreateFile
var Sweep = fileowner.Sweep
