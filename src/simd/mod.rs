//! Vector instructions, chosen at run time.
#![allow(unsafe_code)]

pub(crate) mod bytes;
pub(crate) mod lanes;

use std::sync::LazyLock;

use self::lanes::{Lanes, Vectorised};

/// A set of vector instructions that this processor is known to have. The narrowest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Portable,
    Neon,
    Avx2,
    Avx512,
}

impl Level {
    /// The levels that this build has code for.
    const BUILT: &[Self] = &[
        Self::Portable,
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", not(portable)))]
        Self::Neon,
        #[cfg(all(target_arch = "x86_64", not(portable)))]
        Self::Avx2,
        #[cfg(all(target_arch = "x86_64", not(portable)))]
        Self::Avx512,
    ];

    /// The best level of this processor.
    #[inline]
    pub(crate) fn detect() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(Level::probe);
        *BEST
    }

    /// The best level of this processor that is no wider than this one.
    pub(crate) fn or_below(self) -> Self {
        let cap = self.min(Self::detect());
        let fitting = Self::BUILT.iter().rfind(|level| **level <= cap);
        *fitting.unwrap_or(&Self::Portable)
    }

    fn probe() -> Self {
        if Self::BUILT.contains(&Self::Neon) {
            return Self::Neon;
        }
        #[cfg(all(target_arch = "x86_64", not(portable)))]
        {
            use std::arch::is_x86_feature_detected as has;
            let scalar = has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
            if scalar && has!("avx2") && has!("fma") {
                let base = has!("avx512f") && has!("avx512cd") && has!("avx512vl");
                let wide = base && has!("avx512bw") && has!("avx512dq");
                return if wide { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Portable
    }

    /// Every level that this processor can run. The others are reported as skipped, once.
    #[cfg(test)]
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        use std::io::Write;
        static REPORT: std::sync::Once = std::sync::Once::new();
        let all = Self::BUILT.iter().copied();
        REPORT.call_once(|| {
            for level in all.clone().filter(|level| *level > Self::detect()) {
                // The test harness would swallow what `eprintln!` prints in a test that passes.
                let line = format!("skipped: every test at {level:?}, which cannot run here\n");
                let _ = std::io::stderr().write_all(line.as_bytes());
            }
        });
        all.filter(|level| *level <= Self::detect())
    }

    /// [`Self::vectorise`] for work that leaves its vectors to the compiler.
    ///
    /// Only code inlined into `work` benefits, so mark it and its hot callees `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);

        impl<T, F: FnOnce() -> T> Vectorised for Plain<F> {
            type Output = T;

            #[inline(always)]
            fn run<V: Lanes>(self) -> T {
                self.0()
            }
        }

        self.vectorise(Plain(work))
    }
}

/// Asks for the cache line of `item`, which will be needed soon. Any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(all(target_arch = "x86_64", not(portable)))]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing that a program sees.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(portable)))]
    // SAFETY: the same holds on ARM.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(readonly, nostack, preserves_flags));
    }
    let _ = item;
}
