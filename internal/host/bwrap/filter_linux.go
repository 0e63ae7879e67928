package bwrap

import (
	"encoding/binary"
	"runtime"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// assemble gives a seccomp filter as bubblewrap and the kernel read it. It allows what no rule names.
func assemble(rules []callRule) ([]byte, error) {
	if nativeABI == 0 {
		return nil, &Obstacle{
			Cause:   OtherSystem,
			Message: "remit's sandbox runs on amd64 and arm64, and this is " + runtime.GOARCH,
			Fix:     useDocker,
		}
	}
	program := []bpf.Instruction{
		// Another ABI has other numbers for the same calls.
		bpf.LoadAbsolute{Off: offsetABI, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: nativeABI, SkipTrue: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS},
		bpf.LoadAbsolute{Off: offsetCall, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpLessThan, Val: firstX32Call, SkipTrue: 1},
		bpf.RetConstant{Val: failWith(unix.ENOSYS)},
	}
	for _, r := range rules {
		program = append(program, r.compile()...)
	}
	raw, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}

// The places in the kernel's seccomp_data, and the bit that marks a call of the x32 ABI.
const (
	offsetCall      = 0
	offsetABI       = 4
	offsetArguments = 16

	firstX32Call = 0x40000000
)

// callRule decides on a system call, if its condition holds.
type callRule struct {
	call, action uint32
	when         condition
}

// condition skips the instruction after it, unless it holds. An empty one always holds.
type condition []bpf.Instruction

func (r callRule) compile() []bpf.Instruction {
	head := []bpf.Instruction{
		bpf.LoadAbsolute{Off: offsetCall, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: r.call, SkipFalse: uint8(len(r.when) + 1)},
	}
	return slices.Concat(head, r.when, []bpf.Instruction{bpf.RetConstant{Val: r.action}})
}

func failWith(errno unix.Errno) uint32 { return unix.SECCOMP_RET_ERRNO | uint32(errno) }

// load takes an argument's lower half. The kernel ignores the upper half of all that are tested here, so a test of the
// whole would be passed by setting a bit there.
func load(argument uint32) bpf.Instruction {
	return bpf.LoadAbsolute{Off: offsetArguments + 8*argument, Size: 4}
}

func equals(argument, value uint32) condition {
	return condition{load(argument), bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipFalse: 1}}
}

func hasBit(argument, bit uint32) condition {
	return condition{load(argument), bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: bit, SkipFalse: 1}}
}

func noneOf(argument uint32, values ...uint32) condition {
	test := condition{load(argument)}
	for i, value := range values {
		test = append(test, bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipTrue: uint8(len(values) - i)})
	}
	return test
}

// both lets the first condition skip a jump to the second, and so land on one past them both.
func both(first, second condition) condition {
	return slices.Concat(first, condition{bpf.Jump{Skip: 1}, bpf.Jump{Skip: uint32(len(second) + 1)}}, second)
}
