package dev.cohort.omp.cluster.guard;

import dev.cohort.omp.cluster.flow.Classes;
import dev.cohort.omp.cluster.flow.Initialisers;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo;
import java.lang.classfile.ClassModel;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Loads the program's classes with guards, and leaves the JDK's and Cohort's to its parent. */
public final class GuardingLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  final Classes classes;
  final Initialisers initialisers;

  /** The lines that have a guard on each access in a loop. */
  final Set<String> costlyLines = ConcurrentHashMap.newKeySet();

  /** Whether some {@code critical} or {@code atomic} only updates. */
  volatile boolean hasUpdates;

  private final ClassFile format;
  private final Queue<String> unsurveyed = new ConcurrentLinkedQueue<>();

  /** Loads from a parent's class path. */
  public GuardingLoader(ClassLoader parent) {
    super(parent);
    classes = new Classes(parent);
    initialisers = new Initialisers(classes);
    // A class that is missing fails where it is used, as it would without guards.
    ClassHierarchyResolver hierarchy =
        ClassHierarchyResolver.ofResourceParsing(parent)
            .orElse(_ -> ClassHierarchyInfo.ofClass(ConstantDescs.CD_Object))
            .cached(ConcurrentHashMap::new);
    format =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.defaultResolver().orElse(hierarchy)));
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      ClassModel model = classes.find(name.replace('.', '/'));
      if (model == null) {
        return getParent().loadClass(name);
      }
      byte[] bytes;
      try {
        bytes = new ClassRewriter(model, this).rewrite(format);
      } catch (IllegalArgumentException e) {
        throw new LinkageError("cannot add guards to " + name + ": " + e.getMessage(), e);
      }
      unsurveyed.add(Classes.nameOf(model));
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  /** Notes that a class's initialiser has begun. */
  public void begin(Class<?> type) {
    classes.begin(type.getName().replace('.', '/'));
  }

  /**
   * Initialises the classes that the loaded ones may come to use, if their time does not matter.
   */
  public void initialiseHarmless() {
    for (String loaded; (loaded = unsurveyed.poll()) != null; ) {
      for (String name : initialisers.harmlessBelow(loaded)) {
        try {
          Class.forName(name.replace('/', '.'), true, this);
        } catch (ClassNotFoundException | LinkageError _) {
          // It fails again if the program ever uses it.
        }
      }
    }
  }

  /** Returns whether any loaded class has a {@code critical} that can become a collective. */
  public boolean hasUpdates() {
    return hasUpdates;
  }

  /** Returns the lines of loaded classes where a loop has a guard on each access. */
  public List<String> costlyLines() {
    List<String> lines = new ArrayList<>(costlyLines);
    lines.sort(null);
    return lines;
  }
}
