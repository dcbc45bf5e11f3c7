package plain

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

// CheckDeep is Check for values that travel through Append, which may hold slices and strings too.
// The standard encodings would silently drop unexported fields.
func CheckDeep[T any]() error {
	if t := reflect.TypeFor[T](); !isDeep(t, 0) {
		return fmt.Errorf("values of type %v cannot travel between ranks: "+
			"they hold a pointer, map, function, channel or interface", t)
	}
	return nil
}

func isDeep(t reflect.Type, depth int) bool {
	const deepest = 32 // a recursive type could hold a cycle
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return depth < deepest && isDeep(t.Elem(), depth+1)
	case reflect.Struct:
		for i := range t.NumField() {
			if !isDeep(t.Field(i).Type, depth) {
				return false
			}
		}
		return true
	default:
		return t.Kind() == reflect.String || is(t)
	}
}

// Append appends a copy of all that the value holds.
func Append[T any](buffer []byte, value *T) []byte {
	walk(reflect.TypeFor[T](), unsafe.Pointer(value), 1,
		func(memory []byte) { buffer = append(buffer, memory...) },
		func(v reflect.Value) { buffer = binary.LittleEndian.AppendUint64(buffer, uint64(v.Len())) })
	return buffer
}

// Take is the inverse of Append. It also returns the rest of the buffer.
func Take[T any](buffer []byte) (value T, rest []byte) {
	walk(reflect.TypeFor[T](), unsafe.Pointer(&value), 1,
		func(memory []byte) { buffer = buffer[copy(memory, buffer):] },
		func(v reflect.Value) {
			length := int(binary.LittleEndian.Uint64(buffer))
			buffer = buffer[8:]
			if v.Kind() == reflect.String {
				v.SetString(unsafe.String(unsafe.SliceData(make([]byte, length)), length))
			} else {
				v.Set(reflect.MakeSlice(v.Type(), length, length))
			}
		})
	return value, buffer
}

// walk visits count values: each stretch of plain memory, and each slice or string before its contents.
func walk(t reflect.Type, first unsafe.Pointer, count int, memory func([]byte), length func(reflect.Value)) {
	if is(t) {
		memory(unsafe.Slice((*byte)(first), count*int(t.Size())))
		return
	}
	for i := range count {
		at := unsafe.Add(first, i*int(t.Size()))
		switch v := reflect.NewAt(t, at).Elem(); t.Kind() {
		case reflect.Struct:
			for field := range t.Fields() {
				walk(field.Type, unsafe.Add(at, field.Offset), 1, memory, length)
			}
		case reflect.Array:
			walk(t.Elem(), at, t.Len(), memory, length)
		case reflect.Slice:
			length(v)
			walk(t.Elem(), v.UnsafePointer(), v.Len(), memory, length)
		default:
			length(v)
			memory(unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()))
		}
	}
}
