// Package packedtest helps to test that a stored form holds every field of a type.
package packedtest

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

// Scribble gives every field of what pointer points to a value other than zero, so that one which a format forgets is noticed.
func Scribble(t *testing.T, pointer any, random *rand.Rand) {
	t.Helper()
	scribble(t, reflect.ValueOf(pointer).Elem(), random)
}

func scribble(t *testing.T, v reflect.Value, random *rand.Rand) {
	t.Helper()
	switch {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			scribble(t, field, random)
		}
	case v.Kind() == reflect.Slice:
		n := 1 + random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			scribble(t, v.Index(i), random)
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(random.Uint64())>>(random.IntN(2)*60) | 1) // large, or of one byte
	case v.CanUint():
		v.SetUint(random.Uint64()>>(random.IntN(2)*60) | 1)
	case v.CanFloat():
		v.SetFloat(random.NormFloat64())
	default:
		t.Fatalf("package packed has no form for a %s", v.Type())
	}
}
