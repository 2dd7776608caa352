// Functions with many kinds of decorated name. The tests compile it for Windows, to get PDB files.
namespace ui
{
struct Canvas {
	Canvas();
	~Canvas();
	int paint(int);
	int operator()(const char *);
	bool operator==(const Canvas &) const;
	struct ui {
		static void again();
	};
};

Canvas::Canvas() {}
Canvas::~Canvas() {}
int Canvas::paint(int n) { return n; }
int Canvas::operator()(const char *text) { return *text; }
bool Canvas::operator==(const Canvas &) const { return true; }
void Canvas::ui::again() {}
}

enum Mode { FAST };

template <class T, int N> struct Box {
	Box() {}
	void fill() {}
};

template <class... T> void apply() {}

template struct Box<const ui::Canvas *, 300>;
template struct Box<Box<Mode, 1>, -2>;
template void apply<bool (*)(int, long long), void (*)(), wchar_t &&>();
template void apply<>();

namespace
{
int counter() { return 1; }
}

static int hidden(int n) { return n + counter(); }

extern "C" int plain(int n) { return hidden(n); }
extern "C" int __stdcall standard(int n) { return n; }
extern "C" int __fastcall fast(int n) { return n; }
