//! A problem's toolkit: validator, checker, generator and stress tester.
