// Package exact looks at a path as it is spelt, and follows no symbolic link.
package exact
