// Barriers and atomic operations.

/// Waits until this thread's accesses to `groupshared` memory are complete.
void GroupMemoryBarrier();
/// Waits until every thread of the group is here and its accesses to `groupshared` memory are complete.
void GroupMemoryBarrierWithGroupSync();
/// Waits until every lane of the wave is here and its accesses to `groupshared` memory are complete.
void GroupMemoryBarrierWithWaveSync();
/// Waits until every lane of `mask` is here and its accesses to `groupshared` memory are complete.
void GroupMemoryBarrierWithWaveMaskSync(WaveMask mask);
/// Waits until this thread's accesses to buffers and textures are complete.
void DeviceMemoryBarrier();
/// Waits until every thread of the group is here and its accesses to buffers and textures are complete.
void DeviceMemoryBarrierWithGroupSync();
/// Waits until all of this thread's accesses to memory are complete.
void AllMemoryBarrier();
/// Waits until every thread of the group is here and all its accesses to memory are complete.
void AllMemoryBarrierWithGroupSync();
/// Waits until every lane of the wave is here and all its accesses to memory are complete.
void AllMemoryBarrierWithWaveSync();
/// Waits until every lane of `mask` is here and all its accesses to memory are complete.
void AllMemoryBarrierWithWaveMaskSync(WaveMask mask);
/// Reads a `groupshared` value between two barriers, so that it is the same in every thread.
T workgroupUniformLoad<T>(__ref T value);
/// Starts a section that the fragments of one pixel run one at a time.
[require(fragment)]
void beginInvocationInterlock();
/// Ends the section that `beginInvocationInterlock` started.
[require(fragment)]
void endInvocationInterlock();

/// Atomically adds `value` to `dest`; `original` gets what was there.
[__atomic] void InterlockedAdd<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedAdd<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically keeps the lesser of `value` and `dest`; `original` gets what was there.
[__atomic] void InterlockedMin<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedMin<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically keeps the greater of `value` and `dest`; `original` gets what was there.
[__atomic] void InterlockedMax<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedMax<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically ands `value` into `dest`; `original` gets what was there.
[__atomic] void InterlockedAnd<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedAnd<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically ors `value` into `dest`; `original` gets what was there.
[__atomic] void InterlockedOr<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedOr<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically xors `value` into `dest`; `original` gets what was there.
[__atomic] void InterlockedXor<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedXor<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically puts `value` in `dest`; `original` gets what was there.
[__atomic] void InterlockedExchange<T : __AtomicNumbers>(__ref T dest, T value);
[__atomic] void InterlockedExchange<T : __AtomicNumbers>(__ref T dest, T value, out T original);
/// Atomically puts `value` in `dest` if that equals `expected`; `original` gets what was there.
[__atomic] void InterlockedCompareExchange<T : __AtomicNumbers>(__ref T dest, T expected, T value, out T original);
/// Atomically puts `value` in `dest` if that equals `expected`.
[__atomic] void InterlockedCompareStore<T : __AtomicNumbers>(__ref T dest, T expected, T value);
/// Atomically puts `value` in `dest` if that has the bits of `expected`; `original` gets what was there.
[__atomic] void InterlockedCompareExchangeFloatBitwise(__ref float dest, float expected, float value);
[__atomic] void InterlockedCompareExchangeFloatBitwise(__ref float dest, float expected, float value, out float original);
/// Atomically puts `value` in `dest` if that has the bits of `expected`.
[__atomic] void InterlockedCompareStoreFloatBitwise<T : __AtomicNumbers>(__ref T dest, T expected, T value);
/// Atomically adds to a `half`, by way of the pair that it is in.
[__atomic] void InterlockedAddF16Emulated(half* dest, half value, out half original);
/// Atomically adds to a pair of `half`s.
[__atomic] void InterlockedAddF16x2(half2* dest, half2 value, out half2 original);

/// How an atomic operation is ordered with the accesses around it.
enum MemoryOrder
{
    /// Not at all.
    Relaxed,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// No access crosses it.
    AcquireRelease,
    /// No access crosses it, and all threads see such operations in one order.
    SeqCst,
}

/// A type that can be loaded, stored and exchanged atomically.
interface IAtomicable {}
/// A type with atomic arithmetic.
interface IArithmeticAtomicable : IAtomicable, IArithmetic, __AtomicNumbers {}
/// A type with atomic bitwise operations.
interface IBitAtomicable : IArithmeticAtomicable, IInteger {}

extension vector<half, 2> : IArithmeticAtomicable {}
extension vector<half, 4> : IArithmeticAtomicable {}

/// A `T` in shared or device memory that is only ever accessed atomically.
[__holds("value")]
struct Atomic<T>
{
    /// Reads the value.
    T load(MemoryOrder order = MemoryOrder.Relaxed);
    /// Replaces the value.
    void store(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Replaces the value, and returns the old one.
    T exchange(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Replaces the value if it equals `expected`, and returns the old one.
    T compareExchange(
        T expected, T value, MemoryOrder success = MemoryOrder.Relaxed, MemoryOrder failure = MemoryOrder.Relaxed);
    /// Adds `value`, and returns the old value.
    T add(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Adds `value`.
    void reduceAdd(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Subtracts `value`, and returns the old value.
    T sub(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Subtracts `value`.
    void reduceSub(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Keeps the lesser of the value and `value`, and returns the old value.
    T min(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Keeps the lesser of the value and `value`.
    void reduceMin(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Keeps the greater of the value and `value`, and returns the old value.
    T max(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Keeps the greater of the value and `value`.
    void reduceMax(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Ands `value` in, and returns the old value.
    T and(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Ands `value` in.
    void reduceAnd(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Ors `value` in, and returns the old value.
    T or(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Ors `value` in.
    void reduceOr(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Xors `value` in, and returns the old value.
    T xor(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Xors `value` in.
    void reduceXor(T value, MemoryOrder order = MemoryOrder.Relaxed);
    /// Adds one, and returns the old value.
    T increment(MemoryOrder order = MemoryOrder.Relaxed);
    /// Adds one.
    void reduceInc(MemoryOrder order = MemoryOrder.Relaxed);
    /// Subtracts one, and returns the old value.
    T decrement(MemoryOrder order = MemoryOrder.Relaxed);
    /// Subtracts one.
    void reduceDec(MemoryOrder order = MemoryOrder.Relaxed);
}

/// Atomically adds `value`.
T operator+=<T>(__ref Atomic<T> dest, T value);
/// Atomically subtracts `value`.
T operator-=<T>(__ref Atomic<T> dest, T value);
/// Atomically ands `value` in.
T operator&=<T>(__ref Atomic<T> dest, T value);
/// Atomically ors `value` in.
T operator|=<T>(__ref Atomic<T> dest, T value);
/// Atomically xors `value` in.
T operator^=<T>(__ref Atomic<T> dest, T value);
/// Atomically adds one.
T operator++<T>(__ref Atomic<T> dest);
/// Atomically subtracts one.
T operator--<T>(__ref Atomic<T> dest);
