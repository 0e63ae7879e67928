// This file is temporary: it keeps old names compiling until their uses are rewritten.

package openclaw

import (
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configschema"
	"github.com/remit/remit/internal/openclaw/hostfiles"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/plugins"
	"github.com/remit/remit/internal/openclaw/shareddb"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/openclaw/versions"
)

type State = statedir.State
type Location = statedir.Location
type Guard = statedir.Guard
type LockOwner = statedir.LockOwner

const BoardDB = statedir.BoardDB
const SharedDB = statedir.SharedDB
const RemitDir = statedir.RemitDir
const EntriesSidecar = statedir.EntriesSidecar
const FlowsSidecar = statedir.FlowsSidecar
const TasksSidecar = statedir.TasksSidecar
const InsideDoctor = statedir.InsideDoctor

var Locate = statedir.Locate
var WritableDBs = statedir.WritableDBs
var ErrInUse = statedir.ErrInUse
var ErrForeign = statedir.ErrForeign
var ErrFenced = statedir.ErrFenced
var OpenElsewhere = statedir.OpenElsewhere
var LockDB = statedir.LockDB
var LockConfigFile = statedir.LockConfigFile
var ReadLock = statedir.ReadLock
var LenientJSON = lenient.JSON
var ReadText = lenient.ReadText

const PluginID = ident.PluginID

var NormalizeAgentID = ident.NormalizeAgentID
var WorkerSessionKey = ident.WorkerSessionKey
var StoredSessionKey = ident.StoredSessionKey
var SessionAgent = ident.SessionAgent

type Key = configdoc.Key
type Line = configdoc.Line
type ConfigError = configdoc.Error

var KeyRank = configdoc.KeyRank
var ReadJSON5 = configdoc.ReadJSON5
var PlaceAfter = configdoc.PlaceAfter

type KeyReview = configschema.KeyReview
type Config = config.Config
type Agent = config.Agent
type Session = config.Session
type Docker = config.Docker
type Sandbox = config.Sandbox
type Tools = config.Tools
type ToolList = config.ToolList
type Runtime = config.Runtime
type OpenChannel = config.OpenChannel
type Reach = config.BeyondWorkspace

const CodeModeRuntime = config.CodeModeRuntime

var LoadConfig = config.Load

type GatePlugin = plugins.GatePlugin
type GateKeys = plugins.GateKeys
type Obstacle = plugins.Obstacle
type Provider = plugins.Provider
type HostFile = hostfiles.HostFile

type Job = shareddb.Job
type RegistryEntry = shareddb.RegistryEntry
type Written = versions.Written
