// What the generated declarations lean on: the library's name, its handles, and its text and errors.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Skirmish
{
    internal static unsafe partial class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        // Not "skirmish", which on Windows would be the same file as this assembly.
        private const string Library = "skirmish-runtime";
#endif

        internal static ReadOnlySpan<byte> Bytes(byte* text, byte orUntil = 0)
        {
            int length = 0;
            while (text != null && text[length] != 0 && text[length] != orUntil) length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        internal static string Text(byte* text, byte orUntil = 0) => Encoding.UTF8.GetString(Bytes(text, orUntil));

        internal static void Require(Status status, NativeErrorText* error = null)
        {
            if (status == Status.Ok) return;
            bool isExplained = error != null && error->message[0] != 0;
            throw new SkirmishException(status, Text(isExplained ? error->message : sk_status_text(status)));
        }
    }

    /// <summary>Keeps what it was made from alive, in whatever order the two are disposed or finalised.</summary>
    internal abstract class Handle : SafeHandle
    {
        private SafeHandle? parent;

        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        internal void Retain(SafeHandle maker)
        {
            bool isRetained = false;
            maker.DangerousAddRef(ref isRetained);
            parent = maker;
        }

        protected abstract void Free();

        protected override bool ReleaseHandle()
        {
            Free();
            parent?.DangerousRelease();
            return true;
        }
    }

    internal sealed class ProgramHandle : Handle
    {
        protected override void Free() => Native.sk_program_free(handle);
    }

    internal sealed class BattleHandle : Handle
    {
        private readonly bool isLent;

        public BattleHandle() { }

        public BattleHandle(IntPtr lent) => (handle, isLent) = (lent, true);

        protected override void Free() => Native.sk_battle_free(isLent ? IntPtr.Zero : handle);
    }

    internal sealed class SetupHandle : Handle
    {
        protected override void Free() => Native.sk_setup_free(handle);
    }

    internal sealed class ForecastHandle : Handle
    {
        protected override void Free() => Native.sk_forecast_free(handle);
    }

    /// <summary>Ahead-of-time compilers know this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
