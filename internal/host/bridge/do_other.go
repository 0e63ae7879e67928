//go:build !linux

package bridge

import (
	"context"
	"errors"
)

// Do fails, as a sandbox does here.
func (*Bridge) Do(context.Context, Request) (Result, error) {
	return Result{}, errors.New("the sandbox back end remit needs Linux")
}
