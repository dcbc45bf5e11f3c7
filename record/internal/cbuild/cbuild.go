// Package cbuild compiles C that is embedded in Gong with the user's own compiler, once, and caches the result.
package cbuild

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gongbench/gong/internal/usage"
)

// CacheVariable names the environment variable that moves the cache.
const CacheVariable = "GONG_CACHE"

// wrapperSettings are the variables that change what a compiler wrapper runs or links.
var wrapperSettings = []string{"OMPI_CC", "MPICH_CC", "I_MPI_CC", "PE_ENV", "CRAY_MPICH_DIR"}

// A Build is one run of a compiler.
type Build struct {
	// Name says what is built, in messages and in the name of its folder.
	Name string
	// Compiler is a command's name or path, and Remedy tells the user what to do if it is missing or fails.
	Compiler, Remedy string
	// Files holds the sources and headers, by name.
	Files map[string][]byte
	// Args are the compiler's arguments. It runs in the folder that holds Files.
	Args []string
}

// Files returns the files of one folder, by base name.
func Files(embedded fs.FS, folder string) (map[string][]byte, error) {
	entries, err := fs.ReadDir(embedded, folder)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if files[entry.Name()], err = fs.ReadFile(embedded, path.Join(folder, entry.Name())); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Folder returns the absolute path of the folder that holds the files and what the compiler made of them.
// It compiles only if the cache lacks them. Any number of processes may call it at once.
func (b Build) Folder(ctx context.Context) (string, error) {
	compiler, err := exec.LookPath(b.Compiler)
	if err != nil {
		return "", usage.Errorf("cannot build the %s without the compiler %s: %s", b.Name, b.Compiler, b.Remedy)
	}
	if compiler, err = filepath.Abs(compiler); err != nil {
		return "", err
	}
	key, err := b.key(compiler)
	if err != nil {
		return "", err
	}
	cache, err := cacheFolder()
	if err != nil {
		return "", cacheError(err)
	}
	folder := filepath.Join(cache, strings.ReplaceAll(strings.ToLower(b.Name), " ", "-")+"-"+key)
	if exists(folder) {
		return folder, nil
	}
	// The lock only saves work. Where a file system has no locks, the rename still keeps the cache whole.
	lock := flock.New(folder + ".lock")
	_, _ = lock.TryLockContext(ctx, 50*time.Millisecond)
	defer lock.Close() //nolint:errcheck // The lock ends with the process in any case.
	if exists(folder) {
		return folder, nil
	}
	return folder, b.compile(ctx, compiler, folder)
}

// key covers the compiler's name as well as its file, since one file may serve as several wrappers.
func (b Build) key(compiler string) (string, error) {
	target, err := filepath.EvalSymlinks(compiler)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %d %d %s %q", compiler, target, info.Size(), info.ModTime().Unix(), runtime.GOARCH, b.Args)
	for _, name := range wrapperSettings {
		fmt.Fprintf(hash, "%q", os.Getenv(name))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		fmt.Fprintf(hash, "%q %d %s", name, len(b.Files[name]), b.Files[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:10]), nil
}

func (b Build) compile(ctx context.Context, compiler, folder string) error {
	scratch, err := os.MkdirTemp(filepath.Dir(folder), "building-")
	if err != nil {
		return cacheError(err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // It is gone already unless the build failed.
	for name, content := range b.Files {
		if err := os.WriteFile(filepath.Join(scratch, name), content, 0o666); err != nil {
			return cacheError(err)
		}
	}
	command := exec.CommandContext(ctx, compiler, b.Args...)
	command.Dir, command.WaitDelay = scratch, time.Second
	if output, err := command.CombinedOutput(); err != nil {
		const shown = 8
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return usage.Errorf("%s could not build the %s (%w): %s\n%s",
			b.Compiler, b.Name, err, b.Remedy, strings.Join(lines[:min(shown, len(lines))], "\n"))
	}
	if err := os.Rename(scratch, folder); err != nil && !exists(folder) {
		return cacheError(err)
	}
	return nil
}

func cacheFolder() (string, error) {
	cache := os.Getenv(CacheVariable)
	if cache == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(home, "gong")
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	return filepath.Abs(cache)
}

func cacheError(err error) error {
	return fmt.Errorf("cannot use the build cache (%w): set %s to a folder that you can write", err, CacheVariable)
}

func exists(folder string) bool {
	_, err := os.Stat(folder)
	return err == nil
}
