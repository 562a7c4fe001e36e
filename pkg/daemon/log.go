package daemon

import (
	"errors"
	"io/fs"
	"os"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
)

// newLogger keeps at most 20 MB of JSON lines. A log that cannot be written stops nothing.
func newLogger(file string, verbose bool) (log *zap.Logger, closeLog func()) {
	rotating := &lumberjack.Logger{Filename: file, MaxSize: 5, MaxBackups: 3}
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.ISO8601TimeEncoder
	core := zapcore.NewCore(zapcore.NewJSONEncoder(format), zapcore.AddSync(rotating), zap.InfoLevel)
	if verbose {
		core = zapcore.NewTee(core, zapcore.NewCore(zapcore.NewConsoleEncoder(format), zapcore.Lock(os.Stderr), zap.InfoLevel))
	}
	return zap.New(core), func() { _ = rotating.Close() }
}

// fateFields leaves out names and reasons, which are made of a drop's words.
func fateFields(fate journal.Fate) []zap.Field {
	fields := []zap.Field{
		zap.String("id", fate.ID), zap.Float64("confidence", fate.Confidence), zap.Int("model_calls", fate.ModelCalls),
		zap.Int("prompt_tokens", fate.PromptTokens), zap.Int("output_tokens", fate.OutputTokens), zap.Float64("seconds", fate.Seconds),
	}
	if fate.Outcome == journal.Filed && fate.Reason != "" {
		fields = append(fields, zap.String("notice", fate.Reason))
	}
	return fields
}

// withoutNames logs a file error without its path, for the same reason.
func withoutNames(err error) zap.Field {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return zap.String("error", failure.Op+": "+failure.Err.Error())
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return zap.String("error", failure.Op+": "+failure.Err.Error())
	}
	return zap.String("error", drop.Redact(err.Error()))
}
